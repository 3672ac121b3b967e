# Numbers by issuer. `shape` is the number in capitals without separators, and `check` names a
# function in checks.py. `written` is how it must look to be found without a label; a number that
# has none is found only after a label of its kind, or under such a header.
numbers:
  card:
    kind: card
    check: luhn
    shape: '4\d{15}|4\d{18}|(5[1-5]\d\d|222[1-9]|22[3-9]\d|2[3-6]\d\d|27[01]\d|2720)\d{12}|3[47]\d{13}|3(0[0-5]|[68]\d)\d{11}|35(2[89]|[3-8]\d)\d{12}|(6011|64[4-9]\d|65\d\d|62\d\d|5018|5020|5038|6304|6759|676[1-3])\d{12}'
    written: '[2-6]\d{3}([ \n-]|  )\d{4}([ \n-]|  )\d{4}([ \n-]|  )\d{4}|3\d{3}[ -]\d{6}[ -]\d{4,5}|[2-6]\d{15}|3[47]\d{13}'
  de-tax-id: {kind: tax-id, check: de_tax_id, shape: '[1-9]\d{10}', written: '[1-9]\d \d{3} \d{3} \d{3}', doubtful: yes}
  de-pension:
    kind: social-security
    check: de_pension
    shape: '\d{4}(0[1-9]|1[0-2])\d\d[A-Z]\d{3}'
    written: '\d\d ?\d\d ?[01]\d ?\d\d ?[A-Z] ?\d\d ?\d'
  de-health: {kind: health-insurance, check: de_health, shape: '[A-Z]\d{9}'}
  de-id-card: {kind: national-id, check: icao, shape: '[LMNPRTVWXY][0-9CFGHJKLMNPRTVWXYZ]{8}\d'}
  de-passport: {kind: passport, check: icao, shape: '[CFGHJK][0-9CFGHJKLMNPRTVWXYZ]{8}\d'}
  at-social: {kind: social-security, check: at_social, shape: '[1-9]\d{3}[0-3]\d[01]\d{3}'}
  at-tax: {kind: tax-id, check: luhn, shape: '\d{9}'}
  ch-ahv: {kind: social-security, check: ean, shape: '756\d{10}', written: '756[. ]?\d{4}[. ]?\d{4}[. ]?\d\d'}
  fr-nir:
    kind: social-security
    check: fr_nir
    shape: '[12]\d\d(0[1-9]|1[0-2]|[2-9]\d)\d[\dAB]\d{8}'
    written: '[12][ .]?\d\d[ .]?[01]\d[ .]?\d[\dAB][ .]?\d{3}[ .]?\d{3}[ .]?\d\d'
  fr-tax: {kind: tax-id, check: fr_tax, shape: '[0-3]\d{12}'}
  it-fiscal-code:
    kind: tax-id
    check: it_fiscal
    shape: '[A-Z]{6}[\dL-V]{2}[A-EHLMPRST][\dL-V]{2}[A-Z][\dL-V]{3}[A-Z]'
    written: '(?i:[A-Z]{3} ?[A-Z]{3} ?\d\d[A-EHLMPRST]\d[\dL-V] ?[A-Z][\dL-V]{3}[A-Z])'
  es-dni: {kind: national-id, check: es_dni, shape: '\d{8}[A-Z]', written: '\d\d\.?\d{3}\.?\d{3}-?[A-Z]'}
  es-nie: {kind: national-id, check: es_dni, shape: '[XYZ]\d{7}[A-Z]', written: '[XYZ]-?\d{7}-?[A-Z]'}
  es-social: {kind: social-security, check: es_social, shape: '[0-6]\d{11}', written: '[0-6]\d[ /]\d{8}[ /]\d\d'}
  nl-bsn: {kind: national-id, check: nl_bsn, shape: '\d{9}'}
  be-national: {kind: national-id, check: be_national, shape: '\d{11}', written: '\d\d\.[01]\d\.[0-3]\d-\d{3}\.\d\d'}
  uk-nhs: {kind: health-insurance, check: uk_nhs, shape: '\d{10}', written: '[4-7]\d\d \d{3} \d{4}', doubtful: yes}
  uk-utr: {kind: tax-id, check: uk_utr, shape: '\d{10}'}
  uk-nino:
    kind: social-security
    check: uk_nino
    shape: '[A-CEGHJ-PR-TW-Z][A-CEGHJ-NPR-TW-Z]\d{6}[A-D]'
    written: '[A-Z]{2} \d\d ?\d\d ?\d\d [A-D]|[A-Z]{2}\d{6}[A-D]'
    no_check_digit: yes
  uk-driving-licence:
    kind: driving-licence
    shape: '[A-Z][A-Z9]{4}\d[0156]\d[0-3]\d\d[A-Z][A-Z9]\d[A-Z]{2}'
    written: '[A-Z][A-Z9]{4} ?\d[0156]\d[0-3]\d\d ?[A-Z][A-Z9]\d[A-Z]{2}'
  us-ssn: {kind: social-security, check: us_ssn, shape: '[0-8]\d{8}', written: '[0-8]\d\d-\d\d-\d{4}', no_check_digit: yes}
  us-itin: {kind: tax-id, shape: '9\d\d(5\d|6[0-5]|7\d|8[0-8]|9[0-24-9])\d{4}', written: '9\d\d-[5-9]\d-\d{4}', no_check_digit: yes}

iban_lengths: >-
  AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DK18 DO28 EE20
  EG29 ES24 FI18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30
  KW30 KZ20 LB28 LC32 LI21 LT20 LU20 LV21 MC27 MD24 ME22 MK19 MR27 MT31 MU30 NL18 NO15 PK24 PL28
  PS29 PT25 QA29 RO24 RS22 RU33 SA24 SC31 SE24 SI19 SK24 SM27 TN24 TR26 UA29 VA22 VG24 XK20

# How people write their mobile number at home, and in which languages. Whether a number exists,
# and of what type it is, comes from the phonenumbers package.
phones:
  DE: {languages: de, mobile: '\(?01[5-7]\d{1,2}\)?[ /-]{0,3}\d(?: ?\d){6,7}'}
  AT: {languages: de, mobile: '\(?06(?:50|6[04-7]|7[6-8]|8[018]|99)\)?[ /-]{1,3}\d(?: ?\d){6,7}'}
  CH: {languages: de fr it, mobile: '07[5-9][ /]{1,3}\d{3} ?\d\d ?\d\d'}
  GB: {languages: en, mobile: '07[1-57-9]\d\d[ -]?\d{3} ?\d{3}'}
  FR: {languages: fr, mobile: '0[67](?:[ .-]?\d\d){4}'}
  NL: {languages: nl, mobile: '06[ -]{0,3}[1-58](?: ?\d){7}'}
  ES: {languages: es, mobile: '[67]\d\d \d\d \d\d \d\d'}
  IT: {languages: it, mobile: '3[2-9]\d[ /-]\d{3} ?\d{4}'}
  US: {languages: en}

# Streets, in folded text. A `sure` street and a house number are an address; a `weak` one also
# needs a postcode or words of residence.
streets:
  ending:
    sure:
      de: straße, str, gasse, allee, chaussee
      nl: straat, laan, gracht, plein, singel, steeg, dreef
    weak:
      de: weg, platz, ring, damm, ufer, steig, stieg, pfad, kamp, markt, graben, hof, berg, wall, anger, zeile, feld, bach, garten, park, rain, halde, winkel
      nl: kade, dijk, pad
  leading:
    fr: rue, avenue, av, boulevard, bd, chemin, impasse, allée, quai, place, route, cours, square
    es: calle, avenida, avda, paseo, plaza, camino, carretera, ctra, ronda, travesía, carrer, rambla, urbanización, glorieta
    it: via, viale, piazza, piazzale, corso, vicolo, largo, strada, contrada
  trailing:
    sure:
      en: street, st, road, rd, avenue, ave, lane, ln, boulevard, blvd, crescent, terrace, gardens, mews, parkway
    weak:
      en: drive, dr, way, close, court, ct, place, pl, square, grove, row, walk, hill, rise, view, green, park, circle, trail, highway, parade, end, wharf, quay, loop, plaza
