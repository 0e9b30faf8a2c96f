import { useState } from 'react';
import { createRoot } from 'react-dom/client';
import Select from 'react-select';
import AsyncSelect from 'react-select/async';

const options = (...labels) => labels.map((label) => ({ label, value: label }));

async function cities(text) {
  await fetch('/delay?ms=50');
  return options('Bergen', 'Berlin', 'Bern').filter(({ label }) => label.startsWith(text));
}

function Form() {
  const [city, setCity] = useState();
  const [tags, setTags] = useState([]);
  window.state = () => [city, ...tags].map((option) => option?.value);
  return (
    <>
      <AsyncSelect aria-label="City" loadOptions={cities} onChange={setCity} />
      <Select aria-label="Colours" isMulti options={options('Red', 'Green', 'Blue')} onChange={setTags} />
    </>
  );
}

createRoot(document.getElementById('root')).render(<Form />);
