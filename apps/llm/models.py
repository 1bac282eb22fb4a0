from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import models

from apps.accounts.curated import Curated
from apps.accounts.fields import OrderedJSON
from apps.llm.registry import LOCAL, PROVIDERS, provider_choices


class ThinkingChoice(models.TextChoices):
    """How much a model is asked to think before it replies."""

    OWN = "", "The model's own default"
    NONE = "none", "Not at all, where the model allows that"
    LOW = "low", "A little"
    MEDIUM = "medium", "Moderately"
    HIGH = "high", "At length"


def _thinking(name: str, default: str, help_text: str) -> "models.CharField[str, str]":
    choices = ThinkingChoice.choices
    return models.CharField(
        name, max_length=10, blank=True, choices=choices, default=default, help_text=help_text
    )


def _price(name: str, help_text: str) -> "models.FloatField[float | None, float | None]":
    limits = [MinValueValidator(0), MaxValueValidator(100_000)]
    return models.FloatField(name, null=True, blank=True, validators=limits, help_text=help_text)


class ModelProfile(Curated):
    """A model that a site admin offers: where it is, its key, its limits and its prices."""

    provider = models.CharField(max_length=20, choices=provider_choices)
    model = models.CharField(
        "model id",
        max_length=200,
        blank=True,
        help_text="As the provider spells it. For this machine: a Hugging Face id or a folder, "
        "or empty for the site's default local model.",
    )
    base_url = models.CharField(
        "address",
        max_length=300,
        blank=True,
        validators=[
            RegexValidator(r"^https?://[^\s/@?#]+(/[^\s?#]*)?\Z", "Give an http(s) address with no password.")
        ],
        help_text="Bill text is sent here. For Ollama, http://127.0.0.1:11434/v1. "
        "If empty, the address and key come from the server's environment.",
    )
    sealed_key = models.TextField(blank=True, editable=False)
    window = models.PositiveIntegerField(
        "context window",
        default=32_000,
        validators=[MinValueValidator(2_000)],
        help_text="In tokens. Long sections are split to fit it.",
    )
    max_output = models.PositiveIntegerField(
        "room to think",
        default=4_000,
        help_text="Tokens that a reasoning model may spend before its reply. "
        "A reply that is cut off is asked for again with three times as many.",
    )
    thinking = _thinking(
        "thinking for ratings and speeches", "low", "These are most of the calls, and thinking is paid for."
    )
    strong_thinking = _thinking("thinking for summaries and drafting", "medium", "These calls are few.")
    timeout = models.PositiveIntegerField(
        default=120, validators=[MinValueValidator(1), MaxValueValidator(3600)], help_text="Seconds per call."
    )
    temperature = models.FloatField(
        null=True,
        blank=True,
        validators=[MinValueValidator(0), MaxValueValidator(2)],
        help_text="Empty for the model's own default. Anthropic's models take none.",
    )
    concurrency = models.PositiveIntegerField(
        "calls at once",
        default=16,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="For each run, unless its settings say otherwise.",
    )
    account_limit = models.PositiveIntegerField(
        "calls at once on the account",
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(100_000)],
        help_text="Over all runs and workers that use this address and key. "
        "If empty, Plenum learns the limit when the provider pushes back.",
    )
    input_price = _price("price of input", "US dollars for a million tokens. Empty for the list price.")
    cached_price = _price("price of cached input", "Empty for the same as other input.")
    output_price = _price("price of output", "Thinking counts as output.")
    typical_seconds = models.FloatField(
        "seconds a call usually takes",
        default=6,
        validators=[MinValueValidator(0.01)],
        help_text="Used only to estimate how long a run will take.",
    )
    trial = models.BooleanField(
        "trial model",
        default=False,
        help_text="Too weak to rely on. Its pages and reports say so, and it starts on a small preset.",
    )
    two_step = models.BooleanField(
        "ask in two steps",
        default=False,
        help_text="For a small model, of a few billion parameters, whose own ratings are little better than "
        "chance. It says whom each passage affects, and then which of those groups each persona is in. "
        "Code makes the ratings from that.",
    )

    approved = models.BooleanField(
        "approved for confidential bills",
        default=False,
        help_text="For this model id at this address. A confidential bill goes to no other model.",
    )
    approved_for = models.TextField(blank=True, editable=False)  # as `approval.recipient` gave it then
    # The highest is the default model. Shipped ones start at 1, so a new one leads only once it is chosen.
    preference = models.PositiveIntegerField(default=0, editable=False)

    @property
    def is_local(self) -> bool:
        return self.provider == LOCAL

    def clean(self) -> None:
        problems = {}
        if not self.is_local and not self.model:
            problems["model"] = "A hosted provider needs a model id."
        if self.is_local and self.base_url:
            problems["base_url"] = "A model on this machine has no address."
        info = PROVIDERS.get(self.provider)  # an unknown one is reported by its own field
        if info and not info.takes_temperature and self.temperature is not None:
            problems["temperature"] = f"{info.company}'s models take no temperature. Leave this empty."
        if any(price is not None for price in (self.input_price, self.cached_price, self.output_price)):
            missing = [name for name in ("input_price", "output_price") if getattr(self, name) is None]
            problems |= dict.fromkeys(missing, "Give the prices of both input and output, or no price.")
        if problems:
            raise ValidationError(problems)


class Account(models.Model):
    """One provider account: the limit that the workers have learned, and who is using how much of it."""

    id = models.CharField(max_length=64, primary_key=True)
    allowance = OrderedJSON(default=dict)

    def __str__(self) -> str:
        return self.id[:8]
