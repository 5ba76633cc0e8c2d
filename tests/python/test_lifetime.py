"""Threads, processes and the end of the interpreter."""

import multiprocessing
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from oracle import Case, assert_close, run_python

import ferry


def test_threads_share_a_plan():
    case = Case(1, "half", shape=(24, 20, 18))
    inputs, v = [case.coefficients(2) for _ in range(32)], case.grids()
    with ThreadPoolExecutor(4) as pool:
        for c, result in zip(inputs, pool.map(lambda c: case.plan.apply(v, c), inputs)):
            assert_close(result, case.forward(v * case.backward(c)))


def test_a_call_releases_the_gil():
    case = Case(2, shape=(32, 32, 32))
    c, out = case.coefficients(), case.grids()
    gate, ran = threading.Lock(), []
    gate.acquire()
    other = threading.Thread(target=lambda: ran.append(gate.acquire()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # Now the other thread runs only if this one lets it.
    try:
        other.start()
        gate.release()
        for _ in range(2000):
            if not ran:
                case.plan.backward(c, out=out)
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_a_plan_goes_to_another_process():
    case = Case(3, "half", "single")
    c = case.coefficients()
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert_close(pool.apply_async(case.plan.backward, [c]).get(60), case.backward(c), "single")


def test_fork_after_use():
    code = """
        import multiprocessing, warnings, ferry
        warnings.simplefilter("ignore", DeprecationWarning)
        plan = ferry.PwPlan((64, 64, 64), [[0, 0, 0]], real=True)
        kept = [ferry.to_device([1.0])]
        def work(value):
            kept.clear()
            try:
                return plan.backward([value]).mean()
            except RuntimeError as error:
                return error
        plan.backward([1])
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(work, [1, 2]), work(3))
        """
    printed = run_python(code)
    if ferry.backend() == "host":
        assert printed == "1.0 2.0 3.0\n"
    else:
        assert printed.count("child of fork") == 2 and printed.endswith(" 3.0\n")


def test_fork_after_import_alone():
    code = """
        import multiprocessing, warnings, ferry
        warnings.simplefilter("ignore", DeprecationWarning)
        def work(value):
            return ferry.PwPlan((4, 4, 4), [[0, 0, 0]], real=True).backward([value]).mean()
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(work, [1, 2]))
        """
    assert run_python(code) == "1.0 2.0\n"


def test_a_plan_outlives_its_module():
    code = """
        import builtins, ctypes, gc, sys, ferry
        plan, array = ferry.PwPlan((4, 4, 4), [[0, 0, 0]], real=True), ferry.to_device([2j + 3])
        leaked = ferry.PwPlan((2, 2, 2), [[0, 0, 0]]), array.__dlpack__()
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(leaked))
        builtins.last = plan, array, array.__dlpack__()
        del ferry
        for name in [name for name in sys.modules if name.startswith("ferry")]:
            del sys.modules[name]
        gc.collect()
        print(plan.backward(array).to_numpy().mean())
        """
    assert run_python(code) == "3.0\n"


def test_exit_while_daemon_threads_are_in_calls():
    code = """
        import threading, time, ferry
        plan = ferry.PwPlan((8, 8, 8), [[0, 0, 0]])
        def work():
            while True:
                plan.backward([1])
        for _ in range(3):
            threading.Thread(target=work, daemon=True).start()
        time.sleep(0.05)
        print("done")
        """
    for _ in range(3):
        assert run_python(code) == "done\n"
