// For the type checker alone. The API's types are generated from openapi.yaml.

type Schema = import("../../target/api.js").components["schemas"];
type Page<T> = { items: T[]; next: string | null };

type Child = Node | string | number | false | null | undefined | Child[];
/** A function is a listener, and an object is a style. */
type Attributes = Record<string, string | number | boolean | null | undefined | EventListener | Record<string, string>>;
type Column<T> = [label: string, cell: (row: T) => Child, sort?: (row: T) => string | number];

interface Context {
  /** Empty outside a project. */
  project: string;
  id: string;
  /** The project's path in the API. */
  base: string;
  /** The project's path in the page. */
  here: string;
  options: URLSearchParams;
  /** Fires when the reader leaves the view. */
  left: AbortSignal;
}

type View = (context: Context) => Promise<Child>;
