"""Everything that decides a training run."""

from dataclasses import dataclass

from suggestmine.encoder.locating import DEFAULT_ENCODER
from suggestmine.errors import InputError
from suggestmine.suggestions.calibration import check_share

OVERSAMPLING = ("discourse", "none")


@dataclass(frozen=True, kw_only=True)
class TrainSettings:
    """The defaults follow the paper: width 32, ten times the base rate, two batches a step."""

    encoder: str = DEFAULT_ENCODER.name
    start_from: str | None = None  # a pack to go on from; it brings its own encoder and width
    oversampling: str = "none"  # "discourse" measured worse; see docs/models.md
    prune_swaps: bool = False
    adapter_width: int = 32
    learning_rate: float = 1.2e-4  # the base rate; new parameters train at ten times this
    batch_size: int = 16
    accumulation: int = 2
    epochs: int | None = None  # by default 3, and up to 10 for little data
    validation_share: float | None = None  # by default a tenth, and up to a quarter
    prevalence: float | None = None  # what to calibrate for; by default, that of the data
    mixup: float = 0.0  # the Beta distribution's parameter; 0 is off
    seed: int = 0
    offline: bool = False

    def __post_init__(self) -> None:
        check_share("prevalence", self.prevalence)
        check_share("validation-share", self.validation_share)
        if self.oversampling not in OVERSAMPLING:
            raise InputError(
                f'unknown oversampling "{self.oversampling}". Use {" or ".join(OVERSAMPLING)}.'
            )
        for name in ("adapter_width", "learning_rate", "batch_size", "accumulation", "epochs"):
            value = getattr(self, name)
            if value is not None and not value > 0:
                raise InputError(f"--{name.replace('_', '-')} is {value}. Give a positive number.")
