"""The set phrases by which laws mark their parts, a row or two for each language."""

import re

from apps.reader.patterns import CAPITAL


def _any(*rows: str, flags: int = re.I) -> re.Pattern[str]:
    return re.compile(f"(?:{'|'.join(rows)})", flags)


# The words by which a legislature makes law of what follows.
FORMULA = _any(
    r"\bbe it (?:\w+ ){0,2}(?:enacted|ordained|resolved)|\b(?:do|does|hereby) (?:enact|ordain)s?\b",
    r"\b(?:enacts?|ordains?),? (?:as follows|the following)|\b(?:enacts?|ordains?) ?[:—–]|^enacted by the\b",
    r"\bit is (?:hereby |therefore )?enacted|\bha(?:ve|s) adopted this \w+|^resolved,? (?:by the|that)",
    r"\b(?:makes|adopts|passes) the following (?:by-?law|order|regulation|ordinance)",
    r"\b(?:adot|adopt)\w+ (?:o|a|el|la|il) presente|\bde volgende \w+ vastgesteld|\bprzyjmuj\w niniejsz",
    r"\bdont la teneur suit|\b(?:édicte|décrète|arrête)(?:nt)?(?: ce qui suit)? ?:"
    r"|\bont adopté l[ea] présent",
    r"\b(?:folgende[sn]?|nachstehendes?) \w+ (?:beschlossen|erlassen)|\bwolle beschlie(?:ß|ss)en",
    r"\b(?:hat beschlossen|beschlie(?:ß|ss)t|verordnet) ?:|\bgoedvinden en verstaan|goedgevonden en verstaan",
    r"\b(?:decreta|decretan|sanciona|sancionan|resuelve|acuerda|ordena|dispongo) ?:|\bcon fuerza de ley",
    r"\b(?:sancionar|dado|promulgo|sanciono) (?:la siguiente|a seguinte) le[yi]"
    r"|\bdecreta\b.{0,120}o seguinte",
    r"\bpromulga\b.{0,3}la seguente legge|\bla seguente legge ?:|\bemana\b.{0,3}il seguente",
    r"\badoptă prezenta lege|\bse usnesl na tomto zákoně|\buzniesla na tomto zákone|\bпостановля[єе]т? ?:",
    r"\bhärigenom föreskrivs|\bpäätöksen mukaisesti|\bstadfæstet følgende lov|^memutuskan ?:",
)
# A line that heads the bill itself, where other matter is printed first.
BILL_HEADING = _any(
    r"an? ?(?:bill|act|ordinance|by-?law|resolution)(?: (?:for|to|entitled)\b.*)?|bill(?: entitled)?",
    r"an (?:act|ordinance) \w.*|proposal for a",
    r"(?:proposal for a )?(?-i:(?:COUNCIL )?(?:REGULATION|DIRECTIVE|DECISION) (?:\(|OF THE)).*",
    r"(?:projet|proposition) de (?:loi|résolution|décret)(?: organique| constitutionnelle)?",
    r"entwurf eines \w*gesetzes.*|(?:voorstel van wet|wetsvoorstel|wetsontwerp|ontwerp van (?:wet|decreet))",
    r"(?:proyecto|proposición) de (?:ley|decreto)(?: orgánica)?|(?:projec?to|proposta) de lei",
    r"prop(?:osta|uesta|osition) d[ei]|vorschlag für eine?n?|voorstel voor een",
    r"(?:disegno|proposta) di legge|ustawa|zákon|forslag til lov.*|förslag till lag.*",
)
# What heads an account of the bill, as against the bill.
EXPLANATION = _any(
    r"explanat(?:ory|ion)(?: and financial)?(?: (?:notes?|memorandum|statement))?|notes on clauses",
    r"(?:sponsor['’]?s['’]? )?statement(?: of (?:objects and reasons|purpose|intent|facts?|compatibility))?",
    r"(?:financial |\w+['’]s )?memorandum(?: (?:on|of(?! understanding| agreement| association)|regarding"
    r"|in support) ?.{0,120})?|objects and reasons",
    r"(?:bill |legislative )?(?:summary|synopsis|digest|analysis)|legislative counsel['’]s digest",
    r"analysis by the .{5,60}|(?:legislative )?(?:fiscal|financial) (?:note|statement"
    r"|impact)|policy statement",
    r"(?:synopsis|digest|summary|explanation) (?:as introduced|of (?:\w+ ){0,2}bill|by the legislative .*)",
    r"committee report|(?:senate|house) motion",
    r"endnotes|(?:table of )?(?:legislative|legislation|amendment) history|(?:reprints?|consolidation) notes",
    r"exposé des motifs|notes explicatives|étude d['’]impact|développements"
    r"|travaux parlementaires|résumé|commentaire des articles",
    r"begründung|vorblatt|erläuterungen|problem(?: und ziel)?|(?:memorie van )?toelichting",
    r"exposición de motivos|fundamentos|justificación|justifica(?:ção|tiva)|exposição de motivos",
    r"relazione(?: illustrativa| tecnica)?|uzasadnienie|důvodová zpráva|dôvodová správa|indokolás",
    r"expunere de motive|(?:genel )?gerekçe|penjelasan|пояснительная записка|пояснювальна записка",
    r"bemærkninger til lovforslaget|perustelut|obrazloženje|obrazložitev|αιτιολογική έκθεση",
)
# How a sponsor's account begins, where it has no heading.
ADDRESSES_MEMBERS = _any(r"onorevoli (?:senatori|colleghi|deputati)|señora? president[ea] ?:")
CONTENTS = _any(
    r"(?:table of )?contents|(?:arrangement|table) of \w+|table (?:analytique|des matières)|sommaire",
    r"inhoud(?:sopgave)?|inhalt(?:sübersicht|sverzeichnis)?|[íi]ndice|sumário|spis treści|innehåll",
)
# How the record of a law's passing, or its signing, begins.
SIGNING = _any(
    r"(?i:attest(?:ed)?\b|approved(?: by| on|:|,| as to| this| \w+ \d|\.?$)|adopted(?: by| on| this|:| and))",
    r"(?i:passed(?: by| on| the| in|:| and| this| \w+ \d)|i assent|assented to)",
    r"(?i:in witness whereof|respectfully submitted|(?:done|signed|dated|given) (?:at|by|this|in|under)\b)",
    r"(?i:(?:president|speaker|clerk|secretary)(?: pro tempore)?,? of the (?:senate|house"
    r"|assembly)[\w ]{0,30}\.?$)",
    r"(?i:read (?:three times|a third time)|legislative history|introduced by|became law"
    r"|filed (?:in|with)\b)",
    r"(?i:.{0,120}\b(?:certif(?:y|ies) .{0,60}\b(?:act|bill|ordinance|law|resolution"
    r"|foregoing)\b|certify that.{0,9}$|read and passed|(?:passed|adopted|signed) (?:on )?this \S+ day))",
    r"[-—(\[ ]*(?:END|XX)[-—)\] ]*$|(?i:publíquese|cúmplase|promúlgase|\(?sgd\b"
    r"|original (?:approved|signed))",
    r"(?i:.{0,40}\b(?:published|printed) (?:under|by) (?:the )?authority|©|report title:)",
    r"Agar setiap orang|Disahkan di|Ditetapkan di|Given under|Visto e aprovado|Publique-se|Aprovad[ao] em",
    r"(?i:(?:duly )?(?:enacted|ordained|passed|approved|adopted)(?:,| and \w+)* (?:on )?this\b)",
    r"Promulguons|Kondigen deze wet af",
    r"Feito em|Hecho en|Fatto a|Gedaan te|Sporządzono w",
    r"Fait à|Délibéré en séance|La présente loi sera exécutée|Donné à|Lasten en bevelen|Gegeven\b",
    r"Die verfassungsmäßigen Rechte|Das vorstehende Gesetz|Geschehen zu"
    r"|La presente legge, munita|Dat[ao] a\b",
    r"(?i:dad[ao] en\b|por tanto[,:]|comuníquese al? |sala d[ae]s? (?:sessões|comissões"
    r"|sesiones)|palacio de)",
    # In any language: a line that ends in an initial and a surname, or has only a place and a date.
    rf"(?:[^\W\d][\w.]* ){{0,8}}[{CAPITAL}]\. ?[{CAPITAL}][^\W\d]{{2,}}$",
    rf"[{CAPITAL}]"
    r"[\w .'’/-]{2,40}, (?:(?:den|le|a|em|am|addì|dnia|el) )?(?:\d{1,2}(?:\.|º|°|er)?|…|\.{3}|_+) "
    r"(?:de )?[^\W\d]+ (?:del? )?\d{4}(?:(?:[.;]| \|).{0,90})?$",
    flags=0,
)
# A law's last section usually says when it starts, and its first or last what it is called.
COMMENCES = _any(
    r"\b(?:takes? effect|(?:come|enter)s? into (?:force|operation|effect)|(?:is|becomes?|be) effective)",
    r"\b(?:effective date|commencement|(?:be )?in (?:full )?force (?:and|from)|may be (?:cited|called))",
    r"\bentre(?:nt|ra)? en vigueur|\bin kraft\b|inkrafttreten|\bin werking\b|\bentrar?[áa]? (?:en|em|in) vig",
    r"\bwchodzi w życie|\bnabývá účinnosti|\bträder i kraft|\btræder i kraft|\btrer i kraft|\bmulai berlaku",
    r"\bвступает в силу|\bнабирає чинності|\byürürlüğe girer|\btulee voimaan|\blép hatályba",
)
# A proposal's account of its costs. Unlike other memoranda, it stands before the law's own annexes.
COSTS = _any(
    r"legislative financial (?:and digital )?statement|fiche financière|ficha financ(?:eira|iera)",
    r"finanzbogen|scheda finanziaria|financieel memorandum",
)
# Law that follows the last article under a name, and has no number of its own.
FINAL_PROVISION = _any(
    r"disposici(?:ón|ones) (?:adicional|transitoria|derogatoria|final|complementaria)(?:es|s)?(?: [^\W\d]+)?",
    r"enacting section \d+|this (?:regulation|decision) shall be binding in its entirety",
    r"(?:artículos? )?transitorios?|disposiç(?:ão|ões) transitórias?",
)
AMENDS = _any(r"\b(?:is|are) (?:hereby |further |each )?(?:amended|repealed|added|replaced|created)\b")
_AMENDING = _any(
    r"\b(?:amended|creat|insert|add|substitut|replac|(?:to|will|shall) read|rewritten"
    r"|luiden|ingevoegd|ainsi rédigée?s?)",
    r"\b(?:gefasst|eingefügt|angefügt|ersetzt|seguinte redação|siguiente redacción|como sigue|brzmieni)",
)


def leads_into_law(text: str) -> bool:
    """Whether what follows are words that the bill puts into other law."""
    return text.endswith((":", "—")) and bool(_AMENDING.search(text[-300:-1].rpartition(":")[2]))
