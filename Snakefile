# Evenhand's pipeline. docs/architecture.md describes each step and its files.
# On a cluster, steps of a second or two are grouped into one allocation with the next.

from evenhand.pipeline.workflow import JOB, Studies


configfile: workflow.source_path("config/config.yaml")


studies = Studies(config, main_process=not workflow.remote_exec)
OUT = studies.prefix
CACHE = OUT + ".evenhand/"
AT_BATCH = studies.folder + " {wildcards.batch}"


wildcard_constraints:
    study="[^/]+",
    batch="[0-9a-f]+",


localrules:
    all,
    full,
    paper,


if studies.single:

    rule all:
        input:
            studies.reports("all"),

else:
    for target in ("all", "full", "paper"):

        rule:
            name:
                target
            input:
                studies.reports(target),
            log:
                f"results/.{target}.log",
            shell:
                JOB + " index results"


rule generate:
    """The first cases: candidate designs, a pool of bots, or what a playtest asks."""
    input:
        studies.batches_before,
    output:
        CACHE + "generate/{batch}.results",
    log:
        CACHE + "logs/generate.{batch}.log",
    shell:
        JOB + " generate " + AT_BATCH


rule simulate:
    """A share of some cases' games."""
    input:
        studies.batches_before,
    output:
        CACHE + "simulate/{batch}.results",
    log:
        CACHE + "logs/simulate.{batch}.log",
    shell:
        JOB + " simulate " + AT_BATCH


rule evaluate:
    """Objectives and other figures, with their intervals."""
    input:
        studies.batches_before,
    output:
        CACHE + "evaluate/{batch}.results",
    log:
        CACHE + "logs/evaluate.{batch}.log",
    group:
        studies.group
    shell:
        JOB + " evaluate " + AT_BATCH


rule optimise:
    """Every generation of some searches."""
    input:
        studies.batches_before,
    output:
        CACHE + "optimise/{batch}.results",
    log:
        CACHE + "logs/optimise.{batch}.log",
    shell:
        JOB + " optimise " + AT_BATCH


rule pick:
    """One winner per run, to be measured beside the baseline on a third seed."""
    input:
        studies.batches_before,
    output:
        CACHE + "pick/{batch}.results",
    log:
        CACHE + "logs/pick.{batch}.log",
    group:
        studies.group
    shell:
        JOB + " pick " + AT_BATCH


rule work:
    """Tasks that name no other step."""
    input:
        studies.batches_before,
    output:
        CACHE + "work/{batch}.results",
    log:
        CACHE + "logs/work.{batch}.log",
    shell:
        JOB + " work " + AT_BATCH


rule aggregate:
    input:
        studies.all_batches,
        lambda w: studies.of(w).plan_file,
    output:
        OUT + "summary.json",
        OUT + "results.parquet",
    log:
        CACHE + "logs/aggregate.log",
    group:
        "summarise"
    params:
        stamp=lambda w: studies.of(w).plan.stamp,
    shell:
        JOB + " aggregate " + studies.folder


rule report:
    input:
        OUT + "summary.json",
        OUT + "results.parquet",
    output:
        OUT + "report.html",
    log:
        CACHE + "logs/report.log",
    group:
        "summarise"
    params:
        stamp=lambda w: studies.of(w).plan.stamp,
    shell:
        JOB + " report " + studies.folder
