import numpy as np
import pytest
import statsmodels.api as sm

from koreapas.evaluation.calibration import choose_threshold, fit_calibration, reliability


def test_the_calibration_is_a_logistic_regression_on_the_log_odds():
    rng = np.random.default_rng(0)
    odds = rng.normal(2, 3, 5000)
    correct = rng.random(5000) < 1 / (1 + np.exp(0.5 - 0.4 * odds))
    intercept, slope = sm.Logit(correct, sm.add_constant(odds)).fit(disp=False).params
    assert fit_calibration(1 / (1 + np.exp(-odds)), correct) == pytest.approx((slope, intercept), abs=0.01)


def test_the_threshold_costs_at_most_one_and_a_half_points():
    confidences = np.linspace(0.005, 1, 200)
    threshold = choose_threshold(confidences, np.ones(200, dtype=bool), (1, 0))
    assert threshold == pytest.approx(confidences[3])


def test_calibration_error_and_coverage_by_a_small_case():
    confidences, correct = np.array([0.95] * 5 + [0.25] * 5), np.array([1, 1, 1, 1, 0, 1, 1, 0, 0, 0], dtype=bool)
    measured = reliability(confidences, correct)
    assert measured["calibration_error"] == pytest.approx(0.5 * (0.95 - 0.8) + 0.5 * (0.4 - 0.25))
    assert (measured["em_at_coverage"]["100"], measured["em_at_coverage"]["50"]) == (60, 80)
