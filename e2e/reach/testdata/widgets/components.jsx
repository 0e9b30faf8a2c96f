import * as Dialog from '@radix-ui/react-dialog';
import * as Menu from '@radix-ui/react-dropdown-menu';
import * as Select from '@radix-ui/react-select';
import * as Slider from '@radix-ui/react-slider';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const panel = { background: 'white', border: '1px solid', padding: 8 };

function Settings() {
  const [state, setState] = useState({ name: 'old', fruit: '', volume: 20, order: '' });
  const set = (key) => (value) => setState((held) => ({ ...held, [key]: value }));
  window.state = () => Object.values(state);
  return (
    <>
      <Menu.Root>
        <Menu.Trigger>View</Menu.Trigger>
        <Menu.Portal>
          <Menu.Content style={panel}>
            <Menu.Sub>
              <Menu.SubTrigger>Arrange by</Menu.SubTrigger>
              <Menu.SubContent style={panel}>
                <Menu.Item onSelect={() => set('order')('age')}>Age</Menu.Item>
              </Menu.SubContent>
            </Menu.Sub>
          </Menu.Content>
        </Menu.Portal>
      </Menu.Root>
      <Dialog.Root>
        <Dialog.Trigger>Settings</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay style={{ position: 'fixed', inset: 0, background: '#0008' }} />
          <Dialog.Content aria-describedby={undefined} style={{ ...panel, position: 'fixed', inset: '20%' }}>
            <Dialog.Title>Your settings</Dialog.Title>
            <input aria-label="Name" value={state.name} onChange={(event) => set('name')(event.target.value)} />
            <Select.Root value={state.fruit} onValueChange={set('fruit')}>
              <Select.Trigger aria-label="Fruit">
                <Select.Value placeholder="Choose" />
              </Select.Trigger>
              <Select.Portal>
                <Select.Content style={panel}>
                  <Select.Viewport>
                    {['Apple', 'Pineapple', 'Plum'].map((fruit) => (
                      <Select.Item key={fruit} value={fruit}>
                        <Select.ItemText>{fruit}</Select.ItemText>
                      </Select.Item>
                    ))}
                  </Select.Viewport>
                </Select.Content>
              </Select.Portal>
            </Select.Root>
            <Slider.Root
              value={[state.volume]}
              onValueChange={([volume]) => set('volume')(volume)}
              style={{ position: 'relative', display: 'flex', width: 200, height: 20 }}
            >
              <Slider.Thumb aria-label="Volume" style={{ ...panel, display: 'block' }} />
            </Slider.Root>
            <Dialog.Close>Close</Dialog.Close>
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

createRoot(document.getElementById('root')).render(<Settings />);
