"""Small invented bills in each kind of official XML."""

from apps.reader.document import AS_IT_COMES
from apps.reader.reading import FORMATS, Source


def read(content):
    source = Source(content.encode() if isinstance(content, str) else content, AS_IT_COMES, lambda *_: None)
    return next(each for each in FORMATS if each.matches(source)).read(source)


def numbered(reading):
    return {section.number: section for section in reading.sections if section.number}


def us_bill(body, doctype='<!DOCTYPE bill PUBLIC "-//US Congress//DTDs/bill.dtd//EN" "bill.dtd">'):
    return f"""<?xml version="1.0"?>{doctype}
<bill><form><congress>130th CONGRESS</congress><legis-num>H. R. 77</legis-num>
<current-chamber display="no">NOT PRINTED</current-chamber>
<official-title>To regulate ferries.</official-title></form>
<legis-body>{body}</legis-body>
<attestation><attestation-group><role>Clerk.</role></attestation-group></attestation></bill>"""


def uslm(main, root="bill"):
    return (
        f'<{root} xmlns="http://schemas.gpo.gov/xml/uslm"><meta>unprinted</meta><main>{main}</main></{root}>'
    )


def akoma_ntoso(inside, kind="bill", name="ukpubb", country="GB-UKM"):
    return f"""<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><{kind} name="{name}">
<meta><FRBRcountry value="{country}"/><references><TLCConcept eId="varBillTitle" showAs="Ferries Bill"/>
<TLCConcept eId="varBillNo" showAs="Bill 9"/></references></meta>{inside}</{kind}></akomaNtoso>"""


def clml(inside, after=""):
    return f"""<Legislation xmlns="http://www.legislation.gov.uk/namespaces/legislation">
<Metadata><title>Ferries Act 2040</title><DocumentMainType Value="ScottishAct"/></Metadata>
<Primary>{inside}</Primary>{after}</Legislation>"""


UK_BILL = akoma_ntoso("""
<coverPage><block name="title"><docTitle><ref class="placeholder" href="#varBillTitle"/></docTitle></block>
<toc><tocItem><inline name="tocNum">1</inline><inline name="tocHeading">Fares</inline></tocItem></toc>
</coverPage>
<body><part><num><?L 1-1?>Part 1</num><heading><?L 1-2?>Money</heading>
<section><num><?L 1-3?>1</num><heading>Fares</heading>
<subsection><num><?L 1-4?>(1)</num><content><p>A <def startQuote="“" endQuote="”">fare</def> is due within
<?L 1-5?>thirty days of the crossing (see <ref>section 2</ref><?L 2-1?>) and no later.</p></content>
</subsection></section>
<section><num><?L 2-2?>2</num><heading>Piers</heading><content><p><mod><?L 2-3?>After section 8 insert—
<quotedStructure startQuote="“" endQuote="”"><section><num><?L 2-4?>8A</num><heading>Lamps</heading>
<content><p><?L 2-5?>Each pier must have a lamp</p></content></section></quotedStructure>
<inline name="AppendText">.</inline></mod></p></content></section></part>
<hcontainer name="schedules"><hcontainer name="schedule">
<num><?L 3-1?>SCHEDULE 1<authorialNote><p>Section 1</p></authorialNote></num><heading>Rates</heading>
<paragraph><num>1</num><content><p>The rates are these.</p><table>
<tr><td rowspan="2"><p>Car</p></td><td><p>By day</p></td><td><p>£4</p></td></tr>
<tr><td><p>By night</p></td><td><p>£6</p></td></tr></table></content></paragraph>
</hcontainer></hcontainer></body>
<conclusions><p>Signed by the Clerk</p></conclusions>""")
