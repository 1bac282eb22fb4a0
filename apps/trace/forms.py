from django import forms

from apps.trace.follow_ups import LONGEST_QUESTION


class SearchForm(forms.Form):
    under = forms.CharField(required=False, max_length=300)
    q = forms.CharField(required=False, max_length=200)


class FollowUpForm(forms.Form):
    question = forms.CharField(max_length=LONGEST_QUESTION, widget=forms.Textarea(attrs={"rows": 2}))
