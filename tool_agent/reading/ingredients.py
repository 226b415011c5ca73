"""Kitchen ingredients, and what a US cup of each weighs."""

import re
from fractions import Fraction

from tool_agent.errors import Unknown
from tool_agent.reading.spelling import Found, longest

SOURCE = "USDA National Nutrient Database, release 28"

# Each row has the spellings (results use the first), the grams in a US cup and the food's USDA number.
# Where the source gives the weight of a spoonful, it is scaled up to a cup.
INGREDIENTS = (
    ("water", "237", "14411"),
    ("milk, whole milk", "244", "01077"),
    ("buttermilk", "245", "01230"),
    ("cream, heavy cream, double cream, whipping cream", "238", "01053"),
    ("plain yogurt, yogurt, yoghurt, plain yoghurt, natural yoghurt, natural yogurt, curd", "245", "01116"),
    ("sour cream", "230", "01056"),
    ("butter, unsalted butter, salted butter, melted butter, softened butter", "227.2", "01001"),
    ("margarine", "226", "04073"),
    ("olive oil", "216", "04053"),
    ("vegetable oil, oil, cooking oil, canola oil, rapeseed oil", "218", "04044"),
    ("coconut oil", "218", "04047"),
    ("lard", "205", "04002"),
    ("shortening", "205", "04031"),
    ("all-purpose flour, flour, plain flour, white flour, ap flour, wheat flour", "125", "20081"),
    ("self-raising flour, self-rising flour", "125", "20082"),
    ("bread flour, strong flour", "137", "20083"),
    ("wholemeal flour, whole wheat flour, wholewheat flour", "120", "20080"),
    ("rye flour", "102", "20064"),
    ("rice flour", "158", "20061"),
    ("cornstarch, corn starch, cornflour", "128", "20027"),
    ("cornmeal, polenta", "157", "20022"),
    ("semolina", "167", "20466"),
    ("granulated sugar, sugar, white sugar, caster sugar", "201.6", "19335"),
    (
        "packed brown sugar, brown sugar, light brown sugar, dark brown sugar, brown sugar packed",
        "220",
        "19334",
    ),
    ("icing sugar, powdered sugar, confectioners sugar", "120", "19336"),
    ("honey", "339", "19296"),
    ("maple syrup", "320", "19353"),
    ("molasses, treacle", "337", "19304"),
    ("corn syrup", "341", "19350"),
    ("cocoa powder, cocoa, unsweetened cocoa", "86", "19165"),
    ("chocolate chips, choc chips, chocolate morsels", "168", "19080"),
    ("semisweet chocolate chips, semi-sweet chocolate chips", "168", "19080"),
    ("mini chocolate chips", "173", "19080"),
    ("large chocolate chips", "182", "19080"),
    ("rolled oats, oats, porridge oats, quick oats", "81", "08120"),
    (
        "uncooked rice, rice, white rice, long grain rice, raw rice, dry rice, uncooked white rice",
        "185",
        "20044",
    ),
    ("uncooked brown rice, brown rice", "185", "20036"),
    ("uncooked quinoa, quinoa", "170", "20035"),
    ("dry couscous, couscous", "173", "20028"),
    ("dry lentils, lentils, dried lentils", "192", "16069"),
    ("table salt, salt, fine salt", "288", "02047"),
    ("baking soda, bicarbonate of soda, bicarb", "220.8", "18372"),
    ("baking powder", "220.8", "18369"),
    ("dried yeast, yeast, dry yeast, active dry yeast", "192", "18375"),
    ("whole almonds, almonds", "143", "12061"),
    ("chopped walnuts, walnuts", "117", "12155"),
    ("chopped pecans, pecans", "109", "12142"),
    ("peanuts", "146", "16087"),
    ("peanut butter", "258", "16098"),
    ("raisins", "145", "09298"),
    ("blueberries", "148", "09050"),
    ("grated parmesan, parmesan", "100", "01032"),
    ("shredded mozzarella, grated mozzarella", "112", "01026"),
    ("cream cheese", "232", "01017"),
    ("ricotta", "246", "01036"),
    ("dry breadcrumbs, breadcrumbs, bread crumbs", "108", "18079"),
    ("mayonnaise, mayo", "220", "04025"),
    ("ketchup", "272", "11935"),
    ("soy sauce", "256", "16123"),
    ("vinegar", "238", "02053"),
    ("sesame seeds", "144", "12023"),
    ("ground cinnamon, cinnamon", "126.4", "02010"),
    ("vanilla extract", "208", "02050"),
)
_NAMES = {
    spelling.replace("-", " "): spellings.partition(",")[0]
    for spellings, _, _ in INGREDIENTS
    for spelling in spellings.split(", ")
}
GRAMS_A_CUP = {spellings.partition(",")[0]: Fraction(grams) for spellings, grams, _ in INGREDIENTS}
# Recipes give these in fluid ounces, and often leave out the "fluid".
LIQUIDS = ("water", "milk", "buttermilk", "cream", "olive oil", "vegetable oil", "soy sauce", "vinegar")

_OF = r"(?i) (of )?(?=[a-z])"
_WORD = (
    r"(?i)[ -]?(?!(?:to|in|into|as|is|at|plus|minus|times|x|by|per|for|and|costs?|weighs?|split"
    r"|divided)\b)[a-z']+"
)


def scan_ingredient(text: str, start: int, *, takes_any: bool) -> Found[str] | None:
    """Scan an ingredient's name.

    With `takes_any`, words after "of" count even if they are not in the table.
    """
    if not (joint := re.compile(_OF).match(text, start)):
        return None
    ends = [joint.end()]
    while len(ends) < 5 and (word := re.compile(_WORD).match(text, ends[-1])):
        ends.append(word.end())
    if not ends[1:]:
        return None
    known = longest(text, joint.end(), ends[1:], _find)
    if takes_any and joint[1] and not (known and known.end == ends[-1]):
        return Found(text[joint.end() : ends[-1]].lower(), ends[-1])
    return known


def _find(words: str) -> str:
    if name := _NAMES.get(words.lower().replace("-", " ").replace("'", "")):
        return name
    raise Unknown(words)
