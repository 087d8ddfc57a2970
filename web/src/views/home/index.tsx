import { useStyles } from "../../api";
import { EntityLink, Loaded, Page } from "../../ui";

export default function Home() {
  return (
    <Page title="Styles">
      <Loaded query={useStyles()}>{(styles) => styles.map((style) => <EntityLink entity={style} />)}</Loaded>
    </Page>
  );
}
