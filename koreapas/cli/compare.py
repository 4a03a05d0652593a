"""koreapas compare."""

from pathlib import Path

from koreapas.cli.options import JsonOption, print_json


def compare(a: Path, b: Path, as_json: JsonOption = False) -> None:
    """McNemar's exact test on two runs, or Parquet files of predictions, paired by question id."""
    from koreapas.evaluation import inspection

    result = inspection.compare(a, b)
    if as_json:
        print_json(result)
        return
    low, high = result["interval"]
    print(f"A  {result['em_a']:6.2f} EM, alone right on {result['only_a']:,} of {result['count']:,}  {a}")
    print(f"B  {result['em_b']:6.2f} EM, alone right on {result['only_b']:,} of {result['count']:,}  {b}")
    print(
        f"A - B = {result['em_a'] - result['em_b']:+.2f} (95%: {low:+.2f} to {high:+.2f}), p = {result['p_value']:.3g}"
    )
