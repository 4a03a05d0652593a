import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

HOSTILE = "<img src=x onerror=alert(1)>${1+1}{{value}}"
CSV = f"과일 표\n과일,가격(원),산지\n사과,12,나주\n포도,35,청송\n수박,90,{HOSTILE}\n".encode("cp949")


@contextmanager
def serving(temporary, *options):
    """The address that it prints."""
    command = [Path(sys.executable).parent / "koreapas", "serve", "--port", "0", *options]
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
