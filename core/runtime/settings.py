"""Settings that a host can change through the environment. docs/deployment.md lists them."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    return Path(os.environ.get("DIGITLAB_CACHE") or platformdirs.user_cache_dir("digitlab"))


def memory_limit() -> int:
    return int(os.environ.get("DIGITLAB_MEMORY_MB", "440")) * 10**6


def disk_limit() -> int:
    return int(os.environ.get("DIGITLAB_DISK_MB", "2000")) * 10**6


def home_folder() -> Path:
    return Path(os.environ.get("DIGITLAB_HOME") or platformdirs.user_data_dir("digitlab"))


def visitor_quota() -> int:
    return int(os.environ.get("DIGITLAB_QUOTA_MB", "150")) * 10**6


def total_quota() -> int:
    return int(os.environ.get("DIGITLAB_STORAGE_MB", "5000")) * 10**6


def log_level() -> str:
    return os.environ.get("DIGITLAB_LOG", "warning").upper()


def warms_up() -> bool:
    return os.environ.get("DIGITLAB_WARM_UP", "1") != "0"
