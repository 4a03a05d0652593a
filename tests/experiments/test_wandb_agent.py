"""The real wandb command, against a stand-in for its server."""

import gzip
import json
import os
import sys
from http.server import BaseHTTPRequestHandler
from itertools import product
from pathlib import Path

import pytest
import yaml

from tests.support import ROOT, local_server, run

KEY = "0123456789" * 4
PROJECT = {"id": "p", "name": "koreapas", "entity": {"id": "e", "name": "lab"}}


class StandIn(BaseHTTPRequestHandler):
    """It hands out a grid's points one at a time, and keeps what each run streams."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = json.loads(gzip.decompress(body) if self.headers.get("Content-Encoding") == "gzip" else body)
        if self.path.endswith("/file_stream"):
            for line in request.get("files", {}).get("wandb-summary.json", {}).get("content", []):
                self.server.summaries[self.path.split("/")[-2]] = json.loads(line)
            self.reply({})
        else:
            self.reply({"data": self.graphql(request["query"], request.get("variables") or {})})

    def do_PUT(self):
        self.reply({})

    def graphql(self, query, variables):
        server = self.server
        if "upsertSweep(" in query:
            server.sweep = yaml.safe_load(variables["config"])
            axes = {name: axis["values"] for name, axis in server.sweep["parameters"].items()}
            server.points = [dict(zip(axes, values)) for values in product(*axes.values())]
            return {"upsertSweep": {"sweep": {"name": "grid", "project": PROJECT}, "configValidationWarnings": []}}
        if "sweep(sweepName" in query:
            return {"project": {"sweep": {"config": yaml.dump(server.sweep), "runs": {"edges": []}}}}
        if "createAgent(" in query:
            return {"createAgent": {"agent": {"id": "agent"}}}
        if "agentHeartbeat(" in query:
            commands = [] if json.loads(variables["runState"]) else [self.next_command()]
            return {"agentHeartbeat": {"commands": json.dumps(commands)}}
        if "upsertBucket(" in query:
            bucket = {"id": "b", "name": variables.get("name"), "displayName": "run", "project": PROJECT}
            return {"upsertBucket": {"bucket": bucket, "inserted": True}}
        if "createRunFiles(" in query:
            return {"createRunFiles": {"runID": "b", "uploadHeaders": [], "files": []}}
        return {"viewer": {"id": "u", "entity": "lab", "username": "lab", "flags": "{}", "teams": {"edges": []}}}

    def next_command(self):
        if not self.server.points:
            return {"type": "exit"}
        point = self.server.points.pop(0)
        arguments = {name: {"value": value} for name, value in point.items()}
        return {
            "type": "run",
            "run_id": point["head.scores"],
            "program": self.server.sweep["program"],
            "args": arguments,
        }

    def reply(self, content):
        body = json.dumps(content).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def logged_in(home, machine, **more):
    """The environment that `wandb login` leaves."""
    (home / ".netrc").write_text(f"machine {machine}\n  login user\n  password {KEY}\n")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    own = {"HOME": str(home), "NETRC": str(home / ".netrc"), "PATH": path, "WANDB_ERROR_REPORTING": "false"}
    return os.environ | own | {f"WANDB_{name}DIR": str(home) for name in ("", "CONFIG_", "CACHE_", "DATA_")} | more


def test_an_agent_on_a_server_with_a_port_reports_each_points_em(backbone, fruit_data, tmp_path):
    sweep = yaml.safe_load((ROOT / "sweep.yaml").read_text())
    small = [f"backbone.name={backbone}", f"data.root={fruit_data}", "trainer=cpu", "trainer.max_steps=1"]
    sweep["command"][4:5] = [f"sweep_dir={tmp_path / 'runs'}", *small]
    sweep["parameters"] = {name: {"values": axis["values"][:1]} for name, axis in sweep["parameters"].items()}
    sweep["parameters"]["head.scores"]["values"] = ["cell", "column"]
    (tmp_path / "sweep.yaml").write_text(yaml.dump(sweep))

    with local_server(StandIn, summaries={}) as server:
        environment = logged_in(tmp_path, server.url.removeprefix("http://"), WANDB_BASE_URL=server.url)
        run("wandb", "sweep", tmp_path / "sweep.yaml", env=environment, cwd=tmp_path)
        run("wandb", "agent", "lab/koreapas/grid", env=environment, cwd=ROOT)

    (metrics,) = (json.loads(path.read_text()) for path in tmp_path.glob("runs/*/metrics.json"))
    reported = {name: summary[sweep["metric"]["name"]] for name, summary in server.summaries.items()}
    assert reported == pytest.approx({name: metrics["by_scores"][name]["em"] for name in ("cell", "column")})


@pytest.mark.parametrize(("machine", "lacks"), [("api.wandb.ai", False), ("another.example", True)])
def test_a_login_to_the_former_default_host_counts(machine, lacks, tmp_path):
    code = "from experiments.tracking import lacks_login; print(lacks_login())"
    assert run("python", "-c", code, env=logged_in(tmp_path, machine), cwd=tmp_path).stdout.strip() == str(lacks)
