import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                ("id", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("allowance", apps.accounts.fields.OrderedJSON(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="ModelProfile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "slug",
                    models.SlugField(
                        help_text="Used in commands and the API. A workspace's own hides a site-wide one of the same name.",
                        verbose_name="short name",
                    ),
                ),
                (
                    "description",
                    models.TextField(
                        blank=True, help_text="Shown to analysts as they choose.", max_length=1000
                    ),
                ),
                (
                    "active",
                    models.BooleanField(
                        default=True, help_text="Clear this to retire it.", verbose_name="offered"
                    ),
                ),
                ("shipped", models.BooleanField(default=False, editable=False)),
                (
                    "provider",
                    models.CharField(
                        choices=[
                            ("anthropic", "Anthropic"),
                            ("gemini", "Google Gemini"),
                            ("openai", "OpenAI or a compatible server"),
                            ("local", "This machine"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "model",
                    models.CharField(
                        blank=True,
                        help_text="As the provider spells it. For this machine: a Hugging Face id or a folder, or empty for the site's default local model.",
                        max_length=200,
                        verbose_name="model id",
                    ),
                ),
                (
                    "base_url",
                    models.CharField(
                        blank=True,
                        help_text="Bill text is sent here. For Ollama, http://127.0.0.1:11434/v1. If empty, the address and key come from the server's environment.",
                        max_length=300,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^https?://[^\\s/@?#]+(/[^\\s?#]*)?\\Z",
                                "Give an http(s) address with no password.",
                            )
                        ],
                        verbose_name="address",
                    ),
                ),
                ("sealed_key", models.TextField(blank=True, editable=False)),
                (
                    "window",
                    models.PositiveIntegerField(
                        default=32000,
                        help_text="In tokens. Long sections are split to fit it.",
                        validators=[django.core.validators.MinValueValidator(2000)],
                        verbose_name="context window",
                    ),
                ),
                (
                    "max_output",
                    models.PositiveIntegerField(
                        default=4000,
                        help_text="Tokens that a reasoning model may spend before its reply.",
                        verbose_name="room to think",
                    ),
                ),
                (
                    "timeout",
                    models.PositiveIntegerField(
                        default=120,
                        help_text="Seconds per call.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3600),
                        ],
                    ),
                ),
                (
                    "temperature",
                    models.FloatField(
                        blank=True,
                        help_text="Empty for the model's own default. Anthropic's models take none.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(2),
                        ],
                    ),
                ),
                (
                    "concurrency",
                    models.PositiveIntegerField(
                        default=16,
                        help_text="For each run, unless its settings say otherwise.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                        verbose_name="calls at once",
                    ),
                ),
                (
                    "account_limit",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Over all runs and workers that use this address and key. If empty, Plenum learns the limit when the provider pushes back.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="calls at once on the account",
                    ),
                ),
                (
                    "input_price",
                    models.FloatField(
                        blank=True,
                        help_text="US dollars for a million tokens. Empty for the list price.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="price of input",
                    ),
                ),
                (
                    "cached_price",
                    models.FloatField(
                        blank=True,
                        help_text="Empty for the same as other input.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="price of cached input",
                    ),
                ),
                (
                    "output_price",
                    models.FloatField(
                        blank=True,
                        help_text="Thinking counts as output.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                        verbose_name="price of output",
                    ),
                ),
                (
                    "typical_seconds",
                    models.FloatField(
                        default=6,
                        help_text="Used only to estimate how long a run will take.",
                        validators=[django.core.validators.MinValueValidator(0.01)],
                        verbose_name="seconds a call usually takes",
                    ),
                ),
                (
                    "trial",
                    models.BooleanField(
                        default=False,
                        help_text="Too weak to rely on. Its pages and reports say so, and it starts on the quick preset.",
                        verbose_name="trial model",
                    ),
                ),
                (
                    "approved",
                    models.BooleanField(
                        default=False,
                        help_text="For this model id at this address. A confidential bill goes to no other model.",
                        verbose_name="approved for confidential bills",
                    ),
                ),
                (
                    "workspace",
                    models.ForeignKey(
                        blank=True,
                        help_text="Who is offered it.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="accounts.workspace",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
                "abstract": False,
                "constraints": [
                    models.UniqueConstraint(
                        fields=("workspace", "slug"),
                        name="modelprofile_slug_in_workspace",
                        violation_error_message="This workspace already has one with that short name.",
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("workspace", None)),
                        fields=("slug",),
                        name="modelprofile_slug_site_wide",
                        violation_error_message="There is already a site-wide one with that short name.",
                    ),
                ],
            },
        ),
    ]
