import { render } from "preact";
import { Page } from "./parts/Page";

render(<Page />, document.body);
