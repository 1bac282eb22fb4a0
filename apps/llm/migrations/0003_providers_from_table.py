from django.db import migrations, models

import apps.llm.registry


class Migration(migrations.Migration):
    dependencies = [
        ("llm", "0002_thinking_and_approval"),
    ]

    operations = [
        migrations.AlterField(
            model_name="modelprofile",
            name="provider",
            field=models.CharField(choices=apps.llm.registry.provider_choices, max_length=20),
        ),
    ]
