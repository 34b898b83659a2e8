import random
import time

from tests.faults.load import SOAK, Load
from tests.support import postgres
from tests.support.processes import Server

location, settings = postgres.location, postgres.settings


def test_a_server_killed_under_load_loses_and_repeats_nothing(seln, location, tmp_path):
    rng = random.Random(9)
    with Server(location, tmp_path) as server, Load(seln, [server]).running(8) as load:
        for _ in range(100 if SOAK else 2):
            load.goes_on(rng.randint(1, 60))
            time.sleep(rng.uniform(0, 0.02))
            server.kill()
            just_before = list(load.acknowledged)[-8:]
            server.launch().wait()
            load.check_retries(just_before)
        assert load.failures["no answer"]
        load.check(location)
