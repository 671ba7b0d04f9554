"""program.py CUBIN: a training loop for the stand-in. A comment marks each line that is to be named."""

import sys
import time

from framework import apply, backward, driver, launch


def layer(_):
    launch(b"forward")  # line: forward


def batches():
    for _ in range(20):
        time.sleep(0.01)  # line: host
        yield
        launch(b"generator")  # line: generator


driver.stand_in_start(sys.argv[1].encode())
driver.stand_in_begin_capture()
launch(b"captured")  # line: captured
launch(b"twice")
launch(b"twice")
driver.stand_in_end_capture()
for _ in batches():
    apply(layer)
    backward()  # line: backward
    driver.stand_in_replay()  # line: twice
    driver.stand_in_wait()
driver.stand_in_wait()
