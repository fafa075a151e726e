# Evenhand's pipeline. docs/architecture.md describes each step and its files.
# On a cluster, steps of a second or two are grouped into one allocation with the next.

from evenhand.studies.workflow import JOB, Studies


configfile: workflow.source_path("config/config.yaml")


studies = Studies(config, main_process=not workflow.remote_exec)
OUT = studies.prefix
LOT = OUT + ".evenhand/lots/{lot}/"
AT_LOT = studies.folder + " {wildcards.lot}"


wildcard_constraints:
    study="[^/]+",
    lot="[0-9a-f]+",
    batch="[0-9a-f]+",
    stage="start|front|final",
    shard="[0-9]+",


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
        lambda w: studies.lot(w).manifest_file,
    output:
        LOT + "start.cases.parquet",
    log:
        LOT + "logs/generate.log",
    shell:
        JOB + " generate " + AT_LOT


rule simulate:
    """One share of a stage's games."""
    input:
        lambda w: studies.lot(w).cases(w.stage),
    output:
        LOT + "{stage}.tallies.{shard}.parquet",
    log:
        LOT + "logs/simulate.{stage}.{shard}.log",
    shell:
        JOB + " simulate " + AT_LOT + " {wildcards.stage} {wildcards.shard}"


rule evaluate:
    """Objectives and other figures, with their intervals."""
    input:
        lambda w: studies.lot(w).cases(w.stage),
        lambda w: studies.lot(w).tallies(w.stage),
    output:
        LOT + "{stage}.scores.parquet",
    log:
        LOT + "logs/evaluate.{stage}.log",
    group:
        lambda w: f"judge_{w.stage}"
    shell:
        JOB + " evaluate " + AT_LOT + " {wildcards.stage}"


rule optimise:
    """Every generation of some searches, starting from the evaluated candidates."""
    input:
        LOT + "start.cases.parquet",
        LOT + "start.scores.parquet",
    output:
        LOT + "front.cases.{shard}.parquet",
        LOT + "history.{shard}.parquet",
    log:
        LOT + "logs/optimise.{shard}.log",
    shell:
        JOB + " optimise " + AT_LOT + " {wildcards.shard}"


rule pick:
    """One winner per run, to be measured beside the baseline on a third seed."""
    input:
        lambda w: studies.lot(w).cases("front"),
        LOT + "front.scores.parquet",
    output:
        LOT + "final.cases.parquet",
    log:
        LOT + "logs/pick.log",
    group:
        "judge_front"
    shell:
        JOB + " pick " + AT_LOT


rule work:
    """Some tasks of a kind of study that a plugin brings."""
    input:
        studies.batches_before,
    output:
        OUT + ".evenhand/batches/{batch}.done",
    log:
        OUT + ".evenhand/logs/work.{batch}.log",
    shell:
        JOB + " work " + studies.folder + " {wildcards.batch}"


rule aggregate:
    input:
        studies.lot_results,
        lambda w: studies.of(w).plan_file,
    output:
        OUT + "summary.json",
        OUT + "results.parquet",
    log:
        OUT + ".evenhand/logs/aggregate.log",
    group:
        "summarise"
    params:
        stamp=lambda w: studies.of(w).plan["stamp"],
    shell:
        JOB + " aggregate " + studies.folder


rule report:
    input:
        OUT + "summary.json",
        OUT + "results.parquet",
    output:
        OUT + "report.html",
    log:
        OUT + ".evenhand/logs/report.log",
    group:
        "summarise"
    params:
        stamp=lambda w: studies.of(w).plan["stamp"],
    shell:
        JOB + " report " + studies.folder
