import os
import signal

from pyopt.driver.parallel.workers import MOST_ITEMS, map_in_processes


def test_results_come_in_the_order_of_the_items():
    assert map_in_processes(lambda number: number * number, range(MOST_ITEMS)) == [n * n for n in range(MOST_ITEMS)]


def test_it_works_where_sigchld_was_ignored(monkeypatch):
    monkeypatch.setattr("pyopt.driver.parallel.workers.available_processes", lambda: 3)
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert map_in_processes(abs, range(-9, 0)) == list(range(9, 0, -1))
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_one_missing_result_drops_them_all():
    assert map_in_processes(lambda number: None if number == 7 else number, range(20)) is None


def test_a_child_that_dies_gives_no_partial_list(monkeypatch):
    monkeypatch.setattr("pyopt.driver.parallel.workers.available_processes", lambda: 2)
    parent, (reading, writing) = os.getpid(), os.pipe()

    def work(number):
        if os.getpid() != parent:
            os.write(writing, b"!!")
            os._exit(1)
        return os.read(reading, 1)  # which waits until the child has taken an item

    assert map_in_processes(work, range(2)) is None
