"""Build workbooks from raw XML, for markup that the writer libraries do not produce."""

import io
import zipfile

MAIN_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
RELATIONSHIP_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def make_zip(parts):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def read_zip(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def make_xlsx(
    rows,
    strings="",
    format_ids=(),
    settings="",
    namespace=MAIN_NAMESPACE,
    relationship_namespace=RELATIONSHIP_NAMESPACE,
    sheet_xml="",
):
    """Return a workbook with one sheet. Style 0 is General; the built-in `format_ids` follow it."""

    def make_relationships(**targets):
        items = "".join(
            f'<Relationship Id="{part_type}" Type="{relationship_namespace}/{part_type}" Target="{target}"/>'
            for part_type, target in targets.items()
        )
        return f"<Relationships>{items}</Relationships>"

    styles = "".join(f'<xf numFmtId="{format_id}"/>' for format_id in (0, *format_ids))
    return make_zip(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": make_relationships(officeDocument="xl/workbook.xml"),
            "xl/_rels/workbook.xml.rels": make_relationships(
                worksheet="/xl/worksheets/a.xml", sharedStrings="strings.xml", styles="styles.xml"
            ),
            "xl/workbook.xml": f'<workbook xmlns="{namespace}" xmlns:r="{relationship_namespace}">'
            f'<sheets><sheet name="a" r:id="worksheet"/></sheets>{settings}</workbook>',
            "xl/strings.xml": f'<sst xmlns="{namespace}">{strings}</sst>',
            "xl/styles.xml": f'<styleSheet xmlns="{namespace}"><fills><fill/></fills>'
            f"<cellXfs>{styles}</cellXfs></styleSheet>",
            "xl/worksheets/a.xml": sheet_xml
            or f'<worksheet xmlns="{namespace}"><sheetData>{rows}</sheetData></worksheet>',
        }
    )


def make_ods(rows):
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    namespaces += ' xmlns:calcext="urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0"'
    content = (
        f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="a">{rows}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    media_type = "application/vnd.oasis.opendocument.spreadsheet"
    return make_zip({"mimetype": media_type, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


def make_ods_row(*cells, attributes=""):
    return f"<table:table-row{attributes}>{''.join(cells)}</table:table-row>"


def make_ods_cell(value, displayed=None, value_type="float", attributes=""):
    stored = {"date": "date-value", "time": "time-value"}.get(value_type, "value")
    stored = "" if value_type == "string" else f' office:{stored}="{value}"'
    displayed = value if displayed is None else displayed
    start_tag = f'<table:table-cell{attributes} office:value-type="{value_type}"{stored}>'
    return f"{start_tag}<text:p>{displayed}</text:p></table:table-cell>"
