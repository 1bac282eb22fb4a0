from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("personas", "0003_pools_already_edited"),
    ]

    operations = [
        migrations.AddField(
            model_name="pool",
            name="place",
            field=models.CharField(
                blank=True,
                help_text="A place, such as Ireland. Bills from there then get this pool, unless another is chosen.",
                max_length=100,
                verbose_name="the public of",
            ),
        ),
    ]
