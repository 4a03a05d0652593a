"""koreapas-train, which the plain install has too, and which then says what to install."""

from koreapas.errors import one_line_errors
from koreapas.extras import naming_extras


def main() -> None:
    with one_line_errors(), naming_extras():
        from experiments import run

        run.main()


if __name__ == "__main__":
    main()
