"""FHIR resources, in the shape of their JSON, made ready to be one row each.

A contained resource stays in its container's row, which alone says whose it is.
"""

import html
import re
from collections.abc import Iterable, Iterator
from typing import Any

from lakesift.extract.data.located import Located, located
from lakesift.extract.data.pairs import OBJECT, Pair
from lakesift.extract.document import Document
from lakesift.extract.embedded import base64_text

_TYPES = """
    Account ActivityDefinition ActorDefinition AdministrableProductDefinition AdverseEvent
    AllergyIntolerance Appointment AppointmentResponse ArtifactAssessment AuditEvent Basic Binary
    BiologicallyDerivedProduct BiologicallyDerivedProductDispense BodySite BodyStructure Bundle
    CapabilityStatement CarePlan CareTeam CatalogEntry ChargeItem ChargeItemDefinition Citation
    Claim ClaimResponse ClinicalImpression ClinicalUseDefinition CodeSystem Communication
    CommunicationRequest CompartmentDefinition Composition ConceptMap Condition ConditionDefinition
    Conformance Consent Contract Coverage CoverageEligibilityRequest CoverageEligibilityResponse
    DetectedIssue Device DeviceAssociation DeviceComponent DeviceDefinition DeviceDispense
    DeviceMetric DeviceRequest DeviceUsage DeviceUseRequest DeviceUseStatement DiagnosticOrder
    DiagnosticReport DocumentManifest DocumentReference EligibilityRequest EligibilityResponse
    Encounter EncounterHistory Endpoint EnrollmentRequest EnrollmentResponse EpisodeOfCare
    EventDefinition Evidence EvidenceReport EvidenceVariable ExampleScenario ExplanationOfBenefit
    FamilyMemberHistory Flag FormularyItem GenomicStudy Goal GraphDefinition Group GuidanceResponse
    HealthcareService ImagingManifest ImagingSelection ImagingStudy Immunization
    ImmunizationEvaluation ImmunizationRecommendation ImplementationGuide Ingredient InsurancePlan
    InventoryItem InventoryReport Invoice Library Linkage List Location ManufacturedItemDefinition
    Measure MeasureReport Media Medication MedicationAdministration MedicationDispense
    MedicationKnowledge MedicationOrder MedicationRequest MedicationStatement MedicinalProduct
    MedicinalProductDefinition MessageDefinition MessageHeader MolecularSequence NamingSystem
    NutritionIntake NutritionOrder NutritionProduct Observation ObservationDefinition
    OperationDefinition OperationOutcome Organization OrganizationAffiliation
    PackagedProductDefinition Parameters Patient PaymentNotice PaymentReconciliation Permission
    Person PlanDefinition Practitioner PractitionerRole Procedure ProcedureRequest Provenance
    Questionnaire QuestionnaireResponse ReferralRequest RegulatedAuthorization RelatedPerson
    RequestGroup RequestOrchestration Requirements ResearchStudy ResearchSubject RiskAssessment
    Schedule SearchParameter Sequence ServiceRequest Slot Specimen SpecimenDefinition
    StructureDefinition StructureMap Subscription SubscriptionStatus SubscriptionTopic Substance
    SubstanceDefinition SupplyDelivery SupplyRequest Task TerminologyCapabilities TestPlan
    TestReport TestScript Transport ValueSet VerificationResult VisionPrescription
"""
RESOURCE_TYPES = frozenset(_TYPES.split())
# Where a bundle's entry, a search hit or a queue's message has its resource.
RESOURCE_KEYS = frozenset(("resource", "_source", "payload", "value"))
# Those whose values `readable` looks at, apart from an attachment's.
READ_KEYS = frozenset(("resourceType", "div", "family", "given", "url"))

_TAG = re.compile(r"<!--|-->|</?(?:\w+:)?([A-Za-z]\w*)([^<>]*)>")
_INLINE = frozenset(("a", "b", "i", "u", "em", "strong", "span", "sub", "sup", "small", "big"))
_SHOWN = re.compile(r"""\s(?:href|src|alt|title)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_DEEPEST = 100


def resource_type(value: Any) -> str | None:
    name = dict(value).get("resourceType") if isinstance(value, OBJECT) else None
    return name if isinstance(name, str) and name in RESOURCE_TYPES else None


def is_attachment(fields: dict[str, Any]) -> bool:
    return "contentType" in fields and "data" in fields


def readable(document: Document, value: Any, key: str = "", depth: int = 0) -> Any:
    """With extensions under their names, narrative as text, and attachments decoded."""
    if depth > _DEEPEST:
        return value
    if isinstance(value, list):
        return [readable(document, item, key, depth + 1) for item in value]
    if not isinstance(value, OBJECT):
        return _narrative(value) if key == "div" and isinstance(value, str) else value
    found = dict(value)
    fields: list[Pair] = []
    kind = "resourceType" in found and resource_type(found)
    for name, item in found.items() if isinstance(value, dict) else value:
        if name == "data" and isinstance(item, str) and is_attachment(found):
            fields.append((name, base64_text(document, item)))
        elif not (kind and name == "resourceType"):
            # "_birthDate" holds the extensions of "birthDate".
            is_plain = isinstance(item, str) and name != "div"
            own = item if is_plain else readable(document, item, name, depth + 1)
            fields.append((name.removeprefix("_"), own))
    if "family" in found and "given" in found:
        # A person may have several names, whose parts then share their cells.
        fields.append(("", " ".join([*_texts(fields, "given"), *_texts(fields, "family")])))
    if kind and depth:
        return ((kind, tuple(fields)),)
    if key in ("extension", "modifierExtension") and isinstance(url := found.get("url"), str):
        name = re.split("[/#:]", url.rstrip("/"))[-1]
        return (("url", url), (name, tuple(pair for pair in fields if pair != ("url", url))))
    return tuple(fields)


def _texts(fields: Iterable[Pair], key: str) -> Iterator[str]:
    for name, value in fields:
        for item in (value if isinstance(value, list) else [value]) if name == key else ():
            if isinstance(item, str):
                yield item
            elif isinstance(item, tuple):  # in XML, a value that has extensions
                yield from _texts(item, "")


def _narrative(markup: str) -> list[str]:
    text = _TAG.sub(lambda tag: "" if tag[1] in _INLINE else " ", markup)
    shown = [a or b for tag in _TAG.finditer(markup) for a, b in _SHOWN.findall(tag[2] or "")]
    parts = [" ".join(html.unescape(part).split()) for part in (text, *shown)]
    return [located(part, markup.line) for part in parts] if isinstance(markup, Located) else parts
