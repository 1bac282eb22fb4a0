"""Made-up law, and federal bills that amend it."""

from apps.law.bill_law import BillLaw
from apps.law.citations import read_citation
from apps.law.files.one_section import read_one_section
from apps.law.shelf import HeldSections
from apps.reader.formats.text.plain import read_text

FERRIES = """\
46 U.S.C. 901
§ 901. Ferry grants
(a) Grants
The Secretary may make a grant to a State for a ferry. The grant shall be 50 per centum of the cost. \
The Secretary shall report each grant to the U.S. Coast Guard.
(b) Conditions
A State that gets a grant shall—
(1) keep the ferry safe;
(2) charge no more than $5 for—
(A) a passenger; or
(B) a bicycle; and
(3) pay a fee of $5,000, or of $5,000,000 for a fleet.
(c) Definitions
In this section:
(1) Ferry
The term “ferry” means a boat that carries passengers.
(2) State
The term “State” includes a territory.
"""
HARBOURS = """\
33 U.S.C. 2012
§ 2012. Harbour dues
(a) A master shall pay the dues under section 2011 of this title.
(b) The dues are $10 a day.
(Pub. L. 90–1, § 3, Jan. 2, 1967, 81 Stat. 2.)
"""
USLM = """\
<?xml version="1.0" encoding="UTF-8"?>
<uscDoc xmlns="http://xml.house.gov/schemas/uslm/1.0" xmlns:dcterms="http://purl.org/dc/terms/"
 identifier="/us/usc/t46">
<meta><dcterms:created>2025-03-04T05:06:07</dcterms:created></meta>
<main><title><chapter><num value="9">CHAPTER 9—</num>
<section identifier="/us/usc/t46/s901"><num value="901">§ 901.</num><heading> Ferry grants</heading>
<subsection><num>(a)</num><heading> Grants</heading><content><p>The Secretary may make a grant to a State
for a ferry.<ref class="footnoteRef">1</ref><note type="footnote">So in original.</note>
The grant shall be 50 per centum of the cost.</p></content></subsection>
<subsection><num>(b)</num><paragraph><num>(1)</num><chapeau> A State that—</chapeau>
<subparagraph><num>(A)</num><content> gets a grant; or</content></subparagraph>
<subparagraph><num>(B)</num><content> asks for one,</content></subparagraph>
<continuation>shall keep the ferry safe.</continuation></paragraph></subsection>
<sourceCredit>(Pub. L. 90–2, § 7, Jan. 2, 1967, 81 Stat. 3.)</sourceCredit>
<notes><note><p>Amendments</p><quotedContent><section identifier="/us/usc/t46/s999"><num>SEC. 999.</num>
<content>Only quoted.</content></section></quotedContent></note></notes></section>
<section identifier="/us/usc/t46/s902"><num value="902">§ 902.</num><heading> Reports</heading>
<content>The Secretary shall report on each ferry.</content></section>
</chapter></title></main></uscDoc>
"""
OF_THE_TITLE = "of title 46, United States Code,"
SHARE = f"Section 901(a) {OF_THE_TITLE} is amended by striking “50 per centum” and inserting “25 percent”."


def bill(*sections):
    """Each argument is the text of a section, from section 2 on."""
    lines = [
        "A BILL",
        "Be it enacted by the Senate and House of Representatives of the United States of America in "
        "Congress assembled,",
        "SECTION 1. SHORT TITLE.\nThis Act may be cited as the “Ferry Act”.",
        *(f"SEC. {number}. FERRIES.\n{text}" for number, text in enumerate(sections, 2)),
    ]
    return "\n\n".join(line.replace("\n", "\n\n") for line in lines)


def section_of(text):
    first, *lines = text.splitlines()
    return read_one_section(read_citation(first), lines)


def against(*sections, laws=(FERRIES, HARBOURS)):
    shelf = HeldSections(section_of(each) if isinstance(each, str) else each for each in laws)
    return BillLaw(read_text(bill(*sections)).sections, "United States", shelf)


def changed(*sections, **options):
    """What the bill does to the first section of law that it comes to."""
    return against(*sections, **options).comparison.sections[0]


def amending(clause, place="901"):
    return f"Section {place} {OF_THE_TITLE} is amended{'' if clause[0] in '—,' else ' '}{clause}"
