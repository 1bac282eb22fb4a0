from django.db import migrations, models

import apps.accounts.fields


class Migration(migrations.Migration):
    dependencies = [
        ("bills", "0003_titles_of_stored_prints"),
    ]

    operations = [
        migrations.AddField(
            model_name="bill",
            name="brief",
            field=apps.accounts.fields.OrderedJSON(default=dict),
        ),
        migrations.AddField(
            model_name="bill",
            name="number",
            field=models.CharField(blank=True, max_length=50),
        ),
        migrations.AddField(
            model_name="bill",
            name="place",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="print",
            name="stored_identity",
            field=apps.accounts.fields.OrderedJSON(null=True),
        ),
    ]
