from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0004_retest_evidence"),
    ]

    operations = [
        migrations.AddField(
            model_name="item", name="conforming_in_doubt", field=models.BooleanField(default=False)
        ),
        migrations.AddField(
            model_name="item",
            name="stored_conforming",
            field=apps.accounts.fields.OrderedJSON(default=list),
        ),
        migrations.AddField(
            model_name="retest",
            name="stored_stakeholders",
            field=apps.accounts.fields.OrderedJSON(null=True),
        ),
    ]
