"""What Prometheus reads at /metrics. No label holds anything that a caller typed."""

from prometheus_client import Counter, Gauge, Histogram

REQUEST_SECONDS = Histogram(
    "dancekg_request_seconds",
    "HTTP requests, by route and status.",
    ["route", "status"],
    buckets=(0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10),
)
ERRORS = Counter("dancekg_errors", "Errors in answers, by code.", ["code"])
JOB_SECONDS = Histogram(
    "dancekg_job_seconds",
    "Jobs, by kind and outcome.",
    ["kind", "status"],
    buckets=(1, 5, 30, 120, 600, 3600),
)
JOBS_RUNNING = Gauge("dancekg_jobs_running", "Jobs that are running now.")
