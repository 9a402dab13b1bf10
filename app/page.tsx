export default function OverviewPage() {
  return <h1>hookscope</h1>;
}
