"""Asks the guard in the ways that strain its mailbox, once a call has given it untrusted text: askers.py HOW."""

import json
import os
import select
import signal
import sqlite3
import sys
import threading

text = json.loads(sys.stdin.readline())["params"]["arguments"]["text"]


def is_allowed(database, statement):
    try:
        return bool(database.execute(statement))
    except sqlite3.Error:
        return False


def count_wrong(rounds=100):
    """Every tenth statement is an injection, and every seventh is too long for a slot."""
    database = sqlite3.connect(":memory:", cached_statements=0)
    statements = (f"SELECT '{text if i % 10 == 0 else i}', '{'y' * (5000 if i % 7 == 0 else 1)}'" for i in range(rounds))
    return sum(is_allowed(database, statement) != (i % 10 != 0) for i, statement in enumerate(statements))


def crowd():
    """More askers than slots, in two processes, with signals arriving."""
    wrong = [count_wrong()]
    child = os.fork()
    signal.signal(signal.SIGALRM, lambda *_: None)
    signal.setitimer(signal.ITIMER_REAL, 0.001, 0.001)
    threads = [threading.Thread(target=lambda: wrong.append(count_wrong())) for _ in range(40)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    signal.setitimer(signal.ITIMER_REAL, 0)
    if child == 0:
        os._exit(any(wrong))
    with open("/proc/self/maps", encoding="utf-8") as maps:
        print(len(wrong), sum(wrong), os.wait()[1], "weir-mailbox" in maps.read())


def outlive():
    wrong = count_wrong()
    guard = os.pidfd_open(os.getppid())
    if os.fork() == 0:
        select.select([guard], [], [], 60)
        print("afterwards", wrong, is_allowed(sqlite3.connect(":memory:"), "SELECT 1"), file=sys.stderr)


{"crowd": crowd, "outlive": outlive}[sys.argv[1]]()
