from django import forms

from apps.trace.follow_ups import LONGEST_QUESTION


class SearchForm(forms.Form):
    """Which of a job's calls to list: those under a key, or those that hold some words."""

    under = forms.CharField(required=False, max_length=300)
    q = forms.CharField(required=False, max_length=200)


class FollowUpForm(forms.Form):
    """A question for a persona about an answer that they gave."""

    question = forms.CharField(max_length=LONGEST_QUESTION, widget=forms.Textarea(attrs={"rows": 2}))
