from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("chambers", "0002_plain_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="chamber",
            name="place",
            field=models.CharField(
                blank=True,
                help_text="A place, such as Ireland. A plenary on a bill from there then seats this chamber.",
                max_length=100,
                verbose_name="legislates for",
            ),
        ),
    ]
