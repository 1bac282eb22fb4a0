import django.core.validators
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assembly",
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
                    "source",
                    models.TextField(
                        blank=True,
                        help_text="Where its figures come from. Printed in reports.",
                        max_length=1000,
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("nl", "Dutch")], default="en", max_length=2
                    ),
                ),
                (
                    "situation",
                    models.TextField(
                        blank=True, help_text="What every speaker is told about the chamber.", max_length=500
                    ),
                ),
                (
                    "chair",
                    models.TextField(
                        default="You are impartial, and see that the opposition and small parties are heard.",
                        max_length=400,
                    ),
                ),
                (
                    "minister_title",
                    models.CharField(
                        default="Minister",
                        help_text="An office, such as Mayor. Never a name.",
                        max_length=40,
                        verbose_name="who answers",
                    ),
                ),
                (
                    "minister",
                    models.TextField(
                        default="You defend the proposal, and keep it workable and within its budget.",
                        max_length=400,
                        verbose_name="their brief",
                    ),
                ),
                (
                    "other_votes",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="They count towards a threshold.",
                        verbose_name="votes for lists with no seat",
                    ),
                ),
                (
                    "quorum",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        help_text="In seats. Empty for more than half.",
                        null=True,
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "second_vote",
                    models.BooleanField(
                        default=True,
                        help_text="Any other tie fails.",
                        verbose_name="vote again after a tie, if anyone was absent",
                    ),
                ),
                (
                    "interruptions",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="interruptions by each party in each term",
                    ),
                ),
                (
                    "interruptions_a_speech",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(4)],
                        verbose_name="interruptions of one speech",
                    ),
                ),
                (
                    "motions",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[django.core.validators.MaxValueValidator(3)],
                        verbose_name="motions by each party",
                    ),
                ),
                (
                    "amendments",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[django.core.validators.MaxValueValidator(3)],
                        verbose_name="amendments by each party",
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
                "verbose_name": "chamber",
                "ordering": ["pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "place",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Its place in the hemicycle, from the left."
                    ),
                ),
                (
                    "name",
                    models.CharField(help_text="A party or group. Never a person's name.", max_length=40),
                ),
                (
                    "seats",
                    models.PositiveSmallIntegerField(
                        validators=[django.core.validators.MinValueValidator(1)]
                    ),
                ),
                (
                    "votes",
                    models.PositiveIntegerField(
                        default=0, help_text="At the election. Only a threshold needs them."
                    ),
                ),
                ("coalition", models.BooleanField(default=False, verbose_name="in the coalition")),
                (
                    "colour",
                    models.CharField(
                        blank=True,
                        max_length=7,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^#[0-9a-fA-F]{6}\\Z", "Write it like #14537d."
                            )
                        ],
                    ),
                ),
                ("outlook", models.TextField(help_text="What it stands for, as “You ...”.", max_length=400)),
                ("style", models.TextField(blank=True, max_length=200, verbose_name="speaking style")),
                (
                    "positions",
                    models.TextField(blank=True, max_length=2000, verbose_name="recorded positions"),
                ),
                (
                    "aliases",
                    models.CharField(
                        blank=True,
                        help_text="As in voting records and restrictions, with semicolons between.",
                        max_length=200,
                        verbose_name="other names",
                    ),
                ),
                (
                    "assembly",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parties",
                        to="chambers.assembly",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "parties",
                "ordering": ["place", "pk"],
            },
        ),
        migrations.AddConstraint(
            model_name="assembly",
            constraint=models.UniqueConstraint(
                fields=("workspace", "slug"),
                name="assembly_slug_in_workspace",
                violation_error_message="This workspace already has one with that short name.",
            ),
        ),
        migrations.AddConstraint(
            model_name="assembly",
            constraint=models.UniqueConstraint(
                condition=models.Q(("workspace", None)),
                fields=("slug",),
                name="assembly_slug_site_wide",
                violation_error_message="There is already a site-wide one with that short name.",
            ),
        ),
    ]
