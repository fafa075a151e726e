# Evenhand's pipeline. docs/architecture.md describes each step and its files.
# On a cluster, steps of a second or two are grouped into one allocation with the next.

from pathlib import Path

from snakemake.logging import logger

from evenhand.jobs.workers import WORKERS
from evenhand.pipeline.workflow import Studies


configfile: workflow.source_path("config/config.yaml")


studies = Studies(config, workflow)
logger.addFilter(studies.allocations)
OUT = studies.prefix
CACHE = OUT + ".evenhand/"
WORKERS.start(studies.early_workers())


def job(step, wildcards, log, threads):
    folder, batch = studies.of(wildcards).folder, wildcards.get("batch", "")
    WORKERS.run(step, folder, batch, log[0], studies.cores(threads), studies.own_code(wildcards))
    studies.job_ended()


wildcard_constraints:
    study=studies.names,
    batch="[0-9a-f]+",


if studies.single:

    rule all:
        input:
            studies.reports("all"),
        localrule: True

else:
    for target in ("all", "full", "paper"):

        rule:
            name:
                target
            input:
                studies.reports(target),
            log:
                f"results/.{target}.log",
            localrule: True
            run:
                WORKERS.run("index", Path("results"), "", log[0], studies.cores(1))


rule generate:
    """What a study starts from: your design's figures, a pool of bots, or a playtest's questions."""
    input:
        studies.batches_before,
    output:
        CACHE + "generate/{batch}.results",
    log:
        CACHE + "logs/generate.{batch}.log",
    resources:
        **studies.resources,
    run:
        job("generate", wildcards, log, threads)


rule simulate:
    """A share of some cases' games."""
    input:
        studies.batches_before,
    output:
        CACHE + "simulate/{batch}.results",
    log:
        CACHE + "logs/simulate.{batch}.log",
    resources:
        **studies.resources,
    run:
        job("simulate", wildcards, log, threads)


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
    resources:
        **studies.resources,
    run:
        job("evaluate", wildcards, log, threads)


rule optimise:
    """Every generation of some searches."""
    input:
        studies.batches_before,
    output:
        CACHE + "optimise/{batch}.results",
    log:
        CACHE + "logs/optimise.{batch}.log",
    resources:
        **studies.resources,
    run:
        job("optimise", wildcards, log, threads)


rule pick:
    """One winner per run, to be measured beside the baseline on a last seed."""
    input:
        studies.batches_before,
    output:
        CACHE + "pick/{batch}.results",
    log:
        CACHE + "logs/pick.{batch}.log",
    group:
        studies.group
    resources:
        **studies.resources,
    run:
        job("pick", wildcards, log, threads)


rule work:
    """Tasks that name no other step."""
    input:
        studies.batches_before,
    output:
        CACHE + "work/{batch}.results",
    log:
        CACHE + "logs/work.{batch}.log",
    resources:
        **studies.resources,
    run:
        job("work", wildcards, log, threads)


rule aggregate:
    input:
        studies.all_batches,
        plan=studies.plan_file,
    output:
        OUT + "summary.json",
        OUT + "results.parquet",
    log:
        CACHE + "logs/aggregate.log",
    group:
        studies.group
    resources:
        **studies.resources,
    params:
        stamp=lambda w: studies.of(w).plan.stamp,
    run:
        job("aggregate", wildcards, log, threads)


rule report:
    input:
        OUT + "summary.json",
        OUT + "results.parquet",
        studies.quoted,
    output:
        OUT + "report.html",
    log:
        CACHE + "logs/report.log",
    group:
        studies.group
    resources:
        **studies.resources,
    params:
        stamp=lambda w: studies.of(w).plan.stamp,
    run:
        job("report", wildcards, log, threads)
        studies.report_written(wildcards)
