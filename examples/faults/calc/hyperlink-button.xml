<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="83da7f49" kind="crash" delay-ms="0">
    <Message>SIGABRT</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>Properties/toolbar:Navigator/button</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>the button</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Navigator/toolbar/button</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button 1 of 6</Value></Property>
      <Property><Name>Twins</Name><Value>6</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Formatting/button:Percent</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Percent"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Standard/button:Copy</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Copy"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>toolbar:Standard/button:Hyperlink</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Hyperlink"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Hyperlink</Window>
    <Component>Internet/Further_Settings/button</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button 1 of 2</Value></Property>
      <Property><Name>Twins</Name><Value>2</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Hyperlink</Window>
    <Component>table/cell</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>cell "Button"</Value></Property>
      <Property><Name>Item</Name><Value>Button</Value></Property>
      <Property><Name>ItemIndex</Name><Value>1</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Hyperlink</Window>
    <Component>Internet/Hyperlink_Type/textbox</Component>
    <Action>type</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>the textbox</Value></Property>
      <Property><Name>Text</Name><Value>marmot</Value></Property>
      <Property><Name>TextClass</Name><Value>word</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>Hyperlink</Window>
    <Component>button:Apply</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>button "Apply"</Value></Property>
    </Attributes>
  </Step>
</Testcase>
