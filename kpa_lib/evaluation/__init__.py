"""Scores a result against labels, or by a blind reading."""

from kpa_lib.evaluation.blind import RUBRIC, export_blind_sheet, score_blind_sheet
from kpa_lib.evaluation.measures import (
    calibration_bins,
    calibration_error,
    grouping,
    mean_average_precision,
    precision_coverage,
    recall,
    rouge,
)

__all__ = [
    "RUBRIC",
    "calibration_bins",
    "calibration_error",
    "export_blind_sheet",
    "grouping",
    "mean_average_precision",
    "precision_coverage",
    "recall",
    "rouge",
    "score_blind_sheet",
]
