"""OpenSpec's headings and step keywords, as patterns, in the languages that teams write them in."""

COLON = r"\s*[:：]\s*"

REQUIREMENT = (
    "requirement|需求项|需求|要求|要件|요구 ?사항|requisito|requerimiento|exigence|anforderung"
    "|vereiste|wymaganie|требование|вимога"
)
REQUIREMENTS = (
    "requirements|需求|要求|要件|요구 ?사항|requisitos|requerimientos|requisiti|exigences"
    "|anforderungen|vereisten|wymagania|требования|вимоги"
)
SCENARIO = (
    "sc[eé]nario|场景|場景|情境|シナリオ|시나리오|escenario|cen[aá]rio|szenario|scenariusz"
    "|сценарий|сценарій"
)
PURPOSE = (
    "purpose|目的|목적|prop[oó]sito|objetivo|objectif|objet|but|zweck|scopo|doel|cel"
    "|назначение|цель|мета"
)
# The word that goes before or after "Requirements" in the heading of a delta's section.
DELTA_KINDS = {
    "added": r"added|新增|添加|追加|추가|(?:añadid|agregad|adicionad)os|aggiunti|ajoutées"
    r"|hinzugefügte|toegevoegde|dodane|добавленные|додані",
    "modified": r"modified|修改|变更|變更|変更|수정|변경|modificados|modificati|modifiées|geänderte"
    r"|gewijzigde|zmienione|измен[её]нные|змінені",
    "removed": r"removed|移除|删除|刪除|削除|삭제|제거|(?:eliminad|removid)os|rimossi|supprimées"
    r"|entfernte|verwijderde|usunięte|удал[её]нные|видалені",
    "renamed": r"renamed|重命名|重新命名|名称変更|名前変更|이름 ?변경|(?:renombrad|renomead)os"
    r"|rinominati|renommées|umbenannte|hernoemde|przemianowane|переименованные|перейменовані",
}
RENAMED_FROM = "from|从|從|変更前|이전|de|da|von|van|z|из"
RENAMED_TO = "to|到|至|変更後|이후|a|à|para|vers|nach|zu|naar|na|в"

# Chinese and Japanese put no space after a keyword, so theirs have no word boundary.
CONDITION_STEP = (
    r"(?:given|when|dad[oa]s?|dato|cuando|quando|étant donné|soit|quand|lorsque|angenommen|gegeben"
    r"|wenn|gegeven|wanneer|zakładając|gdy|kiedy|дано|когда|коли|조건|만약|만일)\b"
    r"|给定|給定|假设|假設|假如|前提|もし|[当當](?!前)"
)
FURTHER_STEP = r"(?:and|y|e|et|und|en|oraz|i|и|та|그리고)\b|并且|並且|而且|且|かつ"
