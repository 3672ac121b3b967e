"""Settings for detection."""

from pydantic import Field

from lakesift.settings.base import Section
from lakesift.words import Tier


class Detection(Section):
    tiers: dict[str, Tier] = Field(default_factory=dict)  # a tag or a kind -> its tier
    findings_per_tag: int = Field(default=50, ge=1)
    passage_budget: int = Field(default=24, ge=1)  # what BERT reads of a short document
