import os
import subprocess
import sys

import pytest

PROGRAM = """
import os, signal, threading, time, numpy as np
from sandbox._cache import ByteCache
cache, started = ByteCache(100), threading.Event()
threading.Thread(target=cache.get, args=(1, lambda: started.set() or time.sleep(0.3) or np.zeros(1))).start()
started.wait()
if not os.fork():
    signal.alarm(20)
    os._exit(len(cache.get(2, lambda: np.zeros(7))))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_fork_while_another_thread_fills_the_cache():
    assert subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True).stdout == "7\n"
