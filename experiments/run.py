"""Train a model: koreapas-train +exp=NAME [key=value ...]

Every experiment takes data.root=PATH, output_dir=PATH, seed=N and trainer.*.
Run the same command again to resume. --cfg prints the settings and trains nothing.
"""

import os
import sys

from omegaconf import OmegaConf

from experiments.configuration import experiment_names, load_config
from koreapas.errors import one_line_errors


def main() -> None:
    arguments = sys.argv[1:]
    if {"-h", "--help"} & set(arguments):
        print(f"{__doc__}\nExperiments: {', '.join(experiment_names())}")
        return
    with one_line_errors():
        config = load_config([argument for argument in arguments if argument != "--cfg"])
        if "--cfg" in arguments:
            print(OmegaConf.to_yaml(config))
            return
        os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
        from experiments.train import train  # takes seconds, so only once the command line is known to be good

        train(config)


if __name__ == "__main__":
    main()
