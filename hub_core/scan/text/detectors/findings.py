"""Report an instruction, with an additional finding if it is hidden."""

from hub_core.scan.collector import ScanCollector
from hub_core.scan.text.document import Sentence


def report_instruction(
    scan: ScanCollector, rule: str, sentence: Sentence, offset: int, message: str = ""
) -> None:
    scan.add_finding(rule, sentence.get_location(offset), message)
    report_if_hidden(scan, sentence, offset)


def report_if_hidden(scan: ScanCollector, sentence: Sentence, offset: int) -> None:
    if sentence.document.hidden.find_covering(offset):
        scan.add_finding("hidden-order", sentence.get_location(offset))
