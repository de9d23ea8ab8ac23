"""What a roster's columns mean, by their everyday headings in English and Spanish."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from records.examinees.likeness import searchable
from records.tables import Column, Layout

# Without spaces, accents or words such as "of" and "student". Of two columns, the earlier wins.
SPELLINGS = {
    "external_id": "externalid idexterno id idnumber idno identifier identificador number no "
    "admissionnumber admissionno admno upn uln sisid rollnumber rollno reference ref code person "
    "nia nie matricula numeromatricula expediente numeroexpediente noexpediente codigo numero "
    "localid adno noidescolar noexpedientecentro identificacion dni curp rut run documento",
    "given_name": "givenname givennames firstname firstnames forename forenames first given fname "
    "legalfirstname legalforename christianname preferredname preferredforename nombrepila "
    "primernombre nombre1 namefirst",
    "family_name": "familyname lastname surname last family lname legallastname legalsurname "
    "preferredsurname namelast apellidos apellido primerapellido 1erapellido apellido1 "
    "apellidopaterno",
    "second_family_name": "segundoapellido 2oapellido apellido2 apellidomaterno",
    "name": "name names nombre nombres",
    "full_name": "fullname nombrecompleto nombreapellidos nombreapellido nombresapellidos "
    "firstlastname namefirstlast forenamesurname",
    "family_then_given": "surnameforename surnamefirstname lastnamefirstname lastfirst "
    "namelastfirst apellidosnombre apellidosnombres apellidonombre",
    "date_of_birth": "datebirth dob birthdate birthday born birth bday fechanacimiento fechanac "
    "fnacimiento fnac fdn nacimiento",
    "group": "group groups groupname class classes classname classgroup classroom homeroom form "
    "formgroup tutorgroup reggroup registrationgroup reg section course grupo clase aula seccion "
    "unidad regform letracurso",
    "year": "yeargroup grade gradelevel year curso grado descgrado nivel",
    "email": "email emailaddress mail correo correoelectronico",
    "sex": "sex gender sexo genero",
    "first_language": "firstlanguage homelanguage nativelanguage mothertongue lenguamaterna "
    "idiomamaterno primeralengua",
}
_MEANINGS = {
    spelling: (meaning, rank)
    for meaning, spellings in SPELLINGS.items()
    for rank, spelling in enumerate(spellings.split())
}
_ASIDES = re.compile(
    r"['\N{RIGHT SINGLE QUOTATION MARK}]s\b|/a\b|[dmy/.-]{8,10}$|this academic year"
)
_BRACKETS = re.compile(r"\(.*?\)|\[.*?\]")
_SMALL_WORDS = {"of", "the", "or", "and", "de", "del", "la", "el", "y", "o"}
_EXAMINEE = re.compile("students?|pupils?|childs?|learner|examinee|alumn[oa]s?|estudiantes?")
_GUARDIAN = re.compile(
    "(?:primary)?(?:(?:legal)?guardians?|parents?(?!co)|carer|caregiver|contacto?)|mother|father"
    "|madre|padres?|(?:primer|segundo)?tutor(?:a|es)?(?:legal)?|apoderado|acudiente|representante"
    "|responsable|familia|family(?=e?mail|phone)"
)
_TELLING = re.compile(f"{_EXAMINEE.pattern}|{_GUARDIAN.pattern}|first|last|teacher|profesora?")
_GUARDIAN_DETAILS = {
    "email": SPELLINGS["email"],
    "phone": "phone phonenumber telephone tel mobile cell cellphone telefono movil celular",
    "name": "name fullname nombre nombrecompleto nombreapellidos firstname forename givenname",
    "family_name": "lastname surname familyname apellidos apellido primerapellido",
    "relationship": "relationship relation parentesco relacion",
    "type": "type tipo",
}
_DETAILS = {word: detail for detail, words in _GUARDIAN_DETAILS.items() for word in words.split()}
# A form tutor is a teacher, who must not be asked for a guardian's consent.
_NO_GUARDIAN = re.compile("(tutora?|contacto?|familia)|tutor(e?mail|name|phone).*")
_PARENTS = {"mother": "mother", "madre": "mother", "father": "father", "padre": "father"}
NAMES = ("given_name", "name", "full_name", "family_then_given")


def compact(column: Column) -> str:
    heading = _BRACKETS.sub(_telling_words, _ASIDES.sub(" ", searchable(column.heading)))
    words = re.findall(r"[a-z0-9]+", heading)
    # The "o" of "D.O.B." is no small word.
    initials = all(len(word) == 1 for word in words)
    return "".join(word for word in words if initials or word not in _SMALL_WORDS)


def _telling_words(brackets: re.Match[str]) -> str:
    """Brackets mostly hold a hint, but "Name (parent)" and "Name (last)" say which name it is."""
    words = re.findall("[a-z]+|[123]", brackets[0])
    telling = [word for word in words if _TELLING.fullmatch(word)]
    return " ".join(["", *telling, *(word for word in words if telling and word.isdigit()), ""])


def _meaning(column: Column) -> tuple[str, int] | None:
    whole = compact(column)
    rest = _EXAMINEE.sub("", whole)
    if whole in ("no", "number", "numero"):  # a place in the list, which changes
        return None
    if whole and not rest:
        return "full_name", len(_MEANINGS)
    if rest != whole and rest in ("id", "number"):  # a bare "ID" beside it is a database's own
        return "external_id", 0 if rest == "id" else 1
    return _MEANINGS.get(rest)


def _guardian_meaning(column: Column) -> tuple[str, str] | None:
    """Which guardian the column is about, and which of their details it holds."""
    whole = compact(column)
    roles = _GUARDIAN.findall(whole)
    detail = _DETAILS.get(_GUARDIAN.sub("", whole).strip("123") or "name")
    if not detail or _NO_GUARDIAN.fullmatch(whole) or not (roles or detail == "relationship"):
        return None
    number = "2" if "segundotutor" in whole else "".join(re.findall("[23]", whole))
    return _PARENTS.get("".join(roles), number), detail


@dataclass
class Headings:
    """The examinee's columns by meaning, and each guardian's by detail."""

    own: dict[str, Column] = field(default_factory=dict)
    guardians: dict[str, dict[str, Column]] = field(default_factory=dict)

    @classmethod
    def of(cls, columns: Sequence[Column]) -> "Headings":
        found = cls()
        meanings = {column: meaning for column in columns if (meaning := _meaning(column))}
        for column in sorted(meanings, key=meanings.__getitem__):
            found.own.setdefault(meanings[column][0], column)
        for column in columns:
            if column not in meanings and (about := _guardian_meaning(column)):
                found.guardians.setdefault(about[0], {}).setdefault(about[1], column)
        found._settle()
        return found

    def _settle(self) -> None:
        """Some headings mean one thing or another by their company."""
        own = self.own
        if "name" in own:
            own.setdefault("given_name" if "family_name" in own else "full_name", own.pop("name"))
        if "given_name" in own and "family_name" in own:
            own.pop("full_name", None)
            own.pop("family_then_given", None)
        if (email := own.get("email")) and not _EXAMINEE.search(compact(email)):
            named = {each["name"].index: each for each in self.guardians.values() if "name" in each}
            before = [index for index in named if index < email.index]
            if before and "email" not in named[max(before)]:
                named[max(before)]["email"] = own.pop("email")

    def described(self) -> dict[Column, str]:
        """What each column was taken for, in the file's order."""
        words = {column: meaning for meaning, column in self.own.items()}
        if "email" in self.own:
            words[self.own["email"]] = "examinee's own email"
        for details in self.guardians.values():
            words |= {column: f"guardian's {detail}" for detail, column in details.items()}
        return {
            column: words[column].replace("_", " ").replace("email", "e-mail address")
            for column in sorted(words, key=lambda column: column.index)
        }


LAYOUT = Layout(
    'a name or an id, such as "First name" or "Student ID"',
    needs=lambda column: (_meaning(column) or ("",))[0] in (*NAMES, "family_name", "external_id"),
    knows=frozenset({"dob", "date_of_birth", "fecha_de_nacimiento", "group", "class", "grupo"}),
)
