"""Work that a worker process does on a database row: reading a file, running a job, making an export.

The row says whether work is left. A django-q2 task only tells a worker to look at it, so a task that is lost
or delivered twice does no harm.

To add a kind of work, describe it as a `WorkKind` (`registry.py`), or as a `RetriedWorkKind` (`attempts.py`)
if it should be given up after a few attempts, and `register` it in its app's `ready()`.
Work that nobody waits for is a `SpareTimeWorkKind` (`spare_time.py`).
"""
