// Everyday English of table headers. A field's own jargon belongs in its ontology's descriptions, not here.

const groups = (text: string): string[][] => text.split(';').map((group) => group.trim().split(/\s+/));

export const wordSet = (text: string): Set<string> => new Set(text.split(/\s+/));

export const ABBREVIATIONS = new Map(
  groups(`acct account; addr address; amt amount; approx approximate; avg average; bal balance; cat category;
    ccy currency; cd code; cnt count; ctry country; cust customer; dept department; desc description;
    descr description; dob birth date; dod death date; dt date; emp employee; fname first name; ht height;
    identifier id; img image; info information; lang language; lat latitude; len length; lname last name;
    lng longitude; loc location; lon longitude; max maximum; mfr manufacturer; mgr manager; min minimum;
    msg message; nbr number; nm name; no number; nr number; num number; org organisation;
    organization organisation; pct percent; percentage percent; pic picture; pref preferred; prev previous;
    prod product; qty quantity; rec record; seq sequence; src source; tel phone; telephone phone; tot total;
    ts timestamp; txn transaction; uom unit; vol volume; wt weight; yr year; yrs year; color colour;
    center centre; licence license; program programme`).map(([short = '', ...words]) => [short, words]),
);

/** Words that mean the same in a header. The first of each stands for the rest. */
export const SYNONYMS = groups(`employee staff worker personnel; customer client; supplier vendor;
  manager supervisor boss; job role position occupation profession; salary wage pay; site location office;
  phone mobile cell; email mail; gender sex; city town; url uri; country nation; birth born birthday; death died;
  image picture photo`);

/** Other ways to say a word, which the names of a drafted ontology should not follow. */
export const PHRASES = new Map(
  groups(`surname last name; forename first name; zip postal code; zipcode postal code; postcode postal code; yearly annual;
    hourly hour; daily day; weekly week; monthly month; quarterly quarter; inch in; foot ft; pound lb;
    lbs lb; kilogram kg; liter litre`).map(([word = '', ...words]) => [word, words]),
);

/** Words that often stand for each other. A word may be in several groups. */
export const RELATED = groups(`name title label caption heading; id key ref reference code number uuid guid;
  description summary abstract detail note comment remark text; category type class kind classification group genre;
  tag keyword topic subject; status state stage condition; start begin open commence from since onset;
  end stop finish close quit until expiry termination; created made built founded established formation opening;
  release launch publication issue; hire joined start; modified updated changed edited; date day time timestamp year;
  price cost fee charge fare; amount total sum value; quantity count number unit; revenue sale turnover sold;
  income earning profit; size dimension extent measurement; height elevation altitude; width breadth; weight mass;
  duration length runtime; speed velocity; score rating grade mark; rank position place; percent fraction share ratio;
  url link website homepage web; address street; location place venue address; region province state county district;
  area zone territory region; country nationality citizenship; company organisation firm business employer;
  maker manufacturer producer developer brand; author writer creator; owner holder proprietor; department division unit team;
  product item article good; order purchase; invoice bill; shipping delivery freight; payment remittance;
  tax vat duty; discount rebate; stock inventory; cause reason; result outcome; method technique procedure;
  material medium substance; source origin; target destination; previous former prior old; current latest present;
  main primary principal; other alternative additional alias; tested examined checked inspected; user member account;
  version edition revision; student pupil; teacher instructor; doctor physician; vehicle car; household family;
  first given; last family; middle second; active enabled; language locale; system platform`);

/** Each first word is a wider name for the rest. */
export const KINDS = groups(`person employee customer manager member contact user owner author artist creator director
    student teacher patient doctor driver player agent applicant candidate beneficiary respondent participant donor;
  place city country region state province county district village site address;
  location city country region state province county district village address;
  organisation company supplier employer agency school hospital bank publisher manufacturer institution`);

/** A header with one word of a group is never a property with another. */
export const OPPOSITES = groups(`start end; first last middle; minimum maximum average; gross net; birth death;
  open close; debit credit; buy sell; shipping billing; home work; latitude longitude; old new; previous next;
  arrival departure; source target; origin destination; hire termination; created updated; created modified;
  import export; male female; height width depth weight; father mother; parent child; sender recipient;
  hour day week month quarter annual;
  mm cm km ft in metre mile; mg kg lb oz gram tonne; ml litre gallon;
  usd eur gbp chf jpy cad aud inr cny; celsius fahrenheit; planned actual; upper lower; positive negative; left right; primary secondary;
  employee employer; payee payer; licensee licensor`);

/** These make it someone else's, or another time's: `Manager Email` is not the row's own, nor `Previous Job` its job. */
export const QUALIFIERS =
  wordSet(`manager supervisor spouse partner parent mother father guardian kin emergency referrer
  previous former prior old estimated expected planned scheduled forecast requested alternate alternative non not without`);

/** These turn a word round, or make it another: `inactive`, `rehire`. */
export const TURNING_PREFIX = /^(?:un|in|im|ir|il|non|dis|anti|de|re|pre|ex)$/;

/** So many headers hold these that one of them alone says little: `Manager Name` is not `name`. */
export const VAGUE = wordSet(`name label id code number date type key status value count amount year time score rate
  percent description`);

/** These barely change what a header means. */
export const SLIGHT = wordSet(`full display legal preferred total annual current main primary information data
  record row unique internal is has was this for in on at by to with and or per if any up
  mm cm km kg ft lb ml usd eur gbp`);

/** What programs call a column that has no name. */
export const PLACEHOLDERS = wordSet('column col field attribute attr var variable unnamed');
