// The page's two languages. Each text stands beside its translation, so neither can be missing.

export const isChinese = navigator.language.startsWith("zh");

/** @type {(english: string, chinese: string) => string} */
export const t = (english, chinese) => (isChinese ? chinese : english);

/** @type {(value: number) => string} */
export const count = (value) => value.toLocaleString();

/** @type {(value: number | null | undefined, digits?: number) => string} */
export const decimal = (value, digits = 3) => value?.toFixed(digits) ?? "–";

/** @type {(time: string | null | undefined) => string} */
export const day = (time) => (time ? new Date(time).toLocaleDateString() : "");

/** @type {Record<string, string>} */
const TERMS = {
  exact: t("Exact copy", "完全相同"),
  duplicate: t("Duplicate", "重复"),
  variant: t("Variant", "变体"),
  distinct: t("Related", "相关"),
  set_up_or_clean_up: t("Set-up or clean-up", "准备或清理用例"),
  other_product: t("Other product or branch", "产品或分支不同"),
  other_module: t("Other module", "模块不同"),
  short_title: t("Short title only", "仅短标题相同"),
  other_words: t("In other words", "措辞不同"),
  number: t("Number", "数值"),
  negation: t("Negation", "否定"),
  opposite: t("Opposite", "相反"),
  symbol: t("Symbol", "符号"),
  other_object: t("Other object", "对象不同"),
  rewording: t("Rewording", "改写"),
  founded: t("No cluster fitted, so it founded this one.", "没有合适的簇，因此新建了此簇。"),
  nearest: t("This cluster fitted it best.", "此簇与它最接近。"),
  grouped: t("It was grouped with other cases of its upload.", "它与同批上传的用例归为一组。"),
  twin: t("A case with the same words was here.", "此簇已有用词相同的用例。"),
  moved: t("Someone moved it here.", "由人工移入。"),
  curated: t("Someone merged or split its cluster.", "其所在的簇经人工合并或拆分。"),
  id: t("Id", "编号"),
  title: t("Title", "标题"),
  precondition: t("Precondition", "前置条件"),
  steps: t("Steps", "步骤"),
  data: t("Test data", "测试数据"),
  expected: t("Expected results", "预期结果"),
  module: t("Module", "模块"),
  created_at: t("Created", "创建时间"),
  extra: t("Keep as extra", "作为附加字段保留"),
  ignored: t("Ignore", "忽略"),
  inheritance: t("inheritance", "继承"),
  composition: t("composition", "组合"),
  aggregation: t("aggregation", "聚合"),
  association: t("association", "关联"),
  dependency: t("dependency", "依赖"),
  negative: t("Negative", "负面语气"),
  question: t("Question", "疑问"),
  evaluation: t("Evaluation", "评价"),
  suggestion: t("Suggestion", "建议"),
  excellent: t("Excellent", "优秀"),
  good: t("Good", "良好"),
  acceptable: t("Acceptable", "一般"),
  poor: t("Poor", "较差"),
};

/** One of the API's fixed words, in the reader's language. @type {(word: string) => string} */
export const term = (word) => (Object.hasOwn(TERMS, word) ? TERMS[word] : word);
