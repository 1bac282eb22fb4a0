"""What a workspace is offered: presets, models, chambers and arms."""

from typing import Any

from django.db.models import prefetch_related_objects
from rest_framework import serializers

from apps.accounts.api import Workspaces
from apps.accounts.rest.resources import endpoint
from apps.accounts.rest.shapes import Shape, Typed, body
from apps.accuracy.card import TrackRecord
from apps.chambers.models import Chamber
from apps.experiments.models import Arm
from apps.llm.catalogue import choose_model, destination, model_id, spec_of, usable_profiles
from apps.llm.models import ModelProfile
from apps.personas.api import CuratedSerializer
from apps.procedures.models import Preset
from apps.procedures.registry import PROCEDURES


class PresetSerializer(CuratedSerializer):
    """A procedure with preset settings."""

    procedure = Typed(str)
    pool = Typed(str, help_text="Its usual one, if it has one.")
    settings = serializers.SerializerMethodField(help_text="Each as JSON Schema, with this preset's default.")

    def get_settings(self, preset: Preset) -> dict[str, dict[str, Any]]:
        settings = PROCEDURES[preset.procedure].settings_type.model_json_schema()["properties"]
        return {
            name: each | {"default": preset.settings.get(name, each["default"])}
            for name, each in settings.items()
        }


class ProfileSerializer(CuratedSerializer):
    """A model that can be used, and where its text goes."""

    id = Typed(int)
    provider = Typed(str)
    model = serializers.SerializerMethodField()
    destination = serializers.SerializerMethodField(help_text="Where text goes.")
    window = Typed(int)
    trial = Typed(bool)
    approved = Typed(bool, help_text="For confidential bills.")

    def get_model(self, profile: ModelProfile) -> str:
        return model_id(profile)

    def get_destination(self, profile: ModelProfile) -> str:
        return destination(spec_of(profile))


class PartySerializer(Shape):
    """A party in a chamber."""

    name = Typed(str)
    seats = Typed(int)
    coalition = Typed(bool)


class ChamberSerializer(CuratedSerializer):
    """A parliament or council that a plenary can seat."""

    language = Typed(str)
    source = Typed(str)  # type: ignore[assignment]
    parties = PartySerializer(many=True)


class ArmSerializer(CuratedSerializer):
    """A change of conditions that an experiment can compare with its baseline."""

    mechanics = Typed(dict[str, str], help_text="The settings that it changes.")
    context = Typed(str, help_text="What it tells the personas.")  # type: ignore[assignment]


class StandingSerializer(Shape):
    """A model's track record: its latest fitness check and backtests."""

    model = Typed(str)
    verdict = Typed(str)
    check = Typed(dict[str, Any] | None)
    earlier_failed_checks = Typed(int)
    backtests = Typed(list[dict[str, Any]])


ModelQuery = body("Which", model=serializers.CharField(default="", help_text="A short name, or PROVIDER:ID."))


class CatalogueViewSet(Workspaces):
    """What a workspace is offered: presets, models, chambers and arms."""

    @endpoint("get", PresetSerializer, many=True)
    def procedures(self) -> list[Preset]:
        """The presets that can be started here, with their settings."""
        return list(Preset.offered_in(self.row).values())

    @endpoint("get", ProfileSerializer, many=True)
    def models(self) -> list[ModelProfile]:
        """The models that can be used here. The default comes first."""
        return usable_profiles(self.row)

    @endpoint("get", StandingSerializer, takes=ModelQuery)
    def accuracy(self) -> dict[str, Any]:
        """A model's latest fitness check and backtests."""
        return TrackRecord(choose_model(self.row, self.given["model"])).as_json()

    @endpoint("get", ChamberSerializer, many=True)
    def chambers(self) -> list[Chamber]:
        """The parliaments and councils that a plenary can seat."""
        chambers = list(Chamber.offered_in(self.row).values())
        prefetch_related_objects(chambers, "parties")
        return chambers

    @endpoint("get", ArmSerializer, many=True)
    def arms(self) -> list[Arm]:
        """The changes that an experiment can compare with its baseline."""
        return list(Arm.offered_in(self.row).values())
