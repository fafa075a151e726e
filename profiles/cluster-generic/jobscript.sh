#!/bin/sh
# properties = {properties}
# Outlive the scheduler's signal to stop, so as to leave the marker of a failed job.
trap : TERM
{exec_job}
