"""Month names in several languages."""

# English, German, French, Spanish, Italian, Portuguese, Dutch, Swedish, Polish, Turkish and Russian.
_NAMES = (
    "january januar jänner janvier enero gennaio janeiro januari styczeń stycznia ocak январь января",
    "february februar février febrero febbraio fevereiro februari luty lutego şubat февраль февраля",
    "march märz mrz mars marzo março maart mrt marzec marca mart март марта",
    "april avril abril aprile kwiecień kwietnia nisan апрель апреля",
    "may mai mayo maggio maio mei maj maja mayıs май мая",
    "june juni juin junio giugno junho czerwiec czerwca haziran июнь июня",
    "july juli juillet julio luglio julho lipiec lipca temmuz июль июля",
    "august août agosto augustus augusti sierpień sierpnia ağustos август августа",
    "september septembre septiembre settembre setembro wrzesień września eylül сентябрь сентября",
    "october oktober octobre octubre ottobre outubro październik października ekim октябрь октября",
    "november novembre noviembre novembro listopad listopada kasım ноябрь ноября",
    "december dezember décembre diciembre dicembre dezembro grudzień grudnia aralık декабрь декабря",
)
_MONTHS = {
    name[:length]: month
    for month, names in enumerate(_NAMES, 1)
    for name in names.split()
    for length in (3, 4, 5, None)
}
del _MONTHS["jui"]  # juin or juillet


def parse_month(cell: str) -> int:
    """Return the month that `cell` names, from 1 to 12, or 0 if it names none."""
    return _MONTHS.get(cell.strip(' ".').lower(), 0)
