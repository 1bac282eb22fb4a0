from django.db import migrations

import apps.accounts.fields


class Migration(migrations.Migration):
    dependencies = [
        ("review", "0002_replaced_sections"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="earlier_places",
            field=apps.accounts.fields.OrderedJSON(default=list),
        ),
    ]
